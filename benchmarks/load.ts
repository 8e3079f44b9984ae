// One load on one server, as room.py describes it. Prints its figures as JSON.
import { readFileSync } from "node:fs";
import { pause, Visitor } from "./visitor.js";

const { address, pid, visitors, speed, swaps, seconds, seeks, settles, lecturer, window } = JSON.parse(process.argv[2]);
const LATE = 0.15; // seconds after the step before it, where 0.1 is on time

const now = () => performance.now() / 1000;
function processorTime() {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
  return (Number(fields[11]) + Number(fields[12])) / 100;
}

async function arrive(seed: number) {
  const visitor = new Visitor();
  await visitor.open(address);
  await visitor.until(() => visitor.round === 0);
  visitor.command("speed", speed);
  visitor.setAndPlay({ seed, swaps });
  await visitor.until(() => visitor.moving);
  return visitor;
}

// Plays until `end`. With `seeks`, it goes to a random trial every few seconds, and plays on from there.
async function attend(visitor: Visitor, seed: number, end: number) {
  let state = seed;
  const random = () => {
    state = (state * 48271 + 12345) % 2147483647;
    return state / 2147483647;
  };
  const gaps: number[] = [];
  const answers: number[] = [];
  for (random(); now() < end; ) {
    visitor.steps = [now()];
    visitor.command("play");
    await pause(Math.min(seeks ? 2 + 4 * random() : Infinity, end - now()));
    gaps.push(...visitor.steps.slice(1).map((time, i) => time - visitor.steps[i]));
    if (now() > end - 0.1) break;
    const trial = 1 + Math.floor(4000 * random());
    const began = now();
    visitor.command("seek", trial);
    await visitor.until(() => visitor.round === trial);
    answers.push(now() - began);
  }
  return { gaps, answers };
}

// Runs the failure experiment on birch1, and gives a way to ask how many of its runs are done.
async function lecture() {
  let done = 0;
  const visitor = new Visitor();
  const theory = visitor.connection.channel("theory", (reply) => {
    if (reply.type === "Status") done = 10_000 * (reply.share ?? 0);
  });
  await visitor.open(address);
  theory.send({ type: "ChangeSettings", changes: { experiment: "failure", data: "birch1" } });
  theory.send({ type: "ChangeSettings", changes: { repetitions: 10_000 } });
  theory.send({ type: "Start" });
  while (!done) await pause(0.1);
  return () => done;
}

setTimeout(() => process.exit(1), 300_000);
const runsDone = lecturer ? await lecture() : () => 0;
const began = now();
const idle = processorTime();
const all = await Promise.all(Array.from({ length: visitors }, (_, i) => arrive(i + 2)));
const arrival = now() - began;
if (window) await pause(Math.max(began + window - now(), 0));
if (settles) {
  for (const visitor of all) visitor.command("pause");
  for (let before = -1; processorTime() - before > 0.03; await pause(1)) before = processorTime();
}
const start = now();
const used = processorTime();
const runs = runsDone();
const results = await Promise.all(all.map((visitor, i) => attend(visitor, i + 1, start + seconds)));
const gaps = results.flatMap((one) => one.gaps);
const answers = results.flatMap((one) => one.answers);
const late = gaps.filter((gap) => gap > LATE).length;
const busy = processorTime() - used;
const counts = { steps: gaps.length, late, answers, runs: runsDone() - runs };
console.log(JSON.stringify({ arrival, opening: used - idle, busy, cores: busy / (now() - start), ...counts }));
process.exit(0);
