// The settings, as native controls. A control that is still there keeps its focus when the form changes.
import { aloofButton, badge, grouped, h, handBack, icon, setText } from "./dom.js";
import { explain } from "./terms.js";

// In a hundred steps, each rounded to two digits.
function slider({ bounds: [low, high], slider: scale, name }, choose) {
  const [there, back] = scale === "log" ? [Math.log, Math.exp] : [Number, Number];
  const input = h("input", { type: "range", min: 0, max: 100 });
  const value = () => Number(back(there(low) + (input.value / 100) * (there(high) - there(low))).toPrecision(2));
  const write = (number) => input.setAttribute("aria-valuetext", (input.parentNode.dataset.shown = grouped(number, 2)));
  let chosen;
  input.addEventListener("input", () => (write((chosen = name === "size" || name === "clusters" ? Math.round(value()) : value())), choose(chosen)));
  return [input, (number) => {
    if (input.matches(":active") || number === chosen) return;
    input.value = (100 * (there(number) - there(low))) / (there(high) - there(low));
    write((chosen = number));
  }];
}

function buttons({ buttons, label }, send) {
  const element = h(".field.actions", { role: "group", "aria-label": label },
    Object.entries(buttons).map(([name, command]) => aloofButton(name, () => send(command))),
  );
  return { element, update() {} };
}

// Returns the control, and a function that shows a field's value in it. `current` gives the latest field.
function control(current, choose) {
  const field = current();
  if (field.options) {
    const select = h("select", { onchange: () => choose(current().options[select.selectedIndex].value) });
    for (const { label, group } of field.options) {
      if (group && select.lastChild?.label !== group) select.append(h("optgroup", { label: group }));
      (group ? select.lastChild : select).append(h("option", {}, label));
    }
    const index = (value) => current().options.findIndex((option) => JSON.stringify(option.value) === JSON.stringify(value));
    return [select, (value) => (select.selectedIndex = index(value))];
  }
  if (field.slider) return slider(field, choose);
  if (field.bounds) {
    const input = h("input", { type: "number", min: field.bounds[0], max: field.bounds[1], step: field.step < 1 ? "any" : 1, placeholder: "auto" });
    input.addEventListener("change", () => choose(input.value === "" ? null : input.valueAsNumber));
    return [input, (value) => (input.value = value ?? "")];
  }
  const ticked = () => [...box.closest(".fields").querySelectorAll(":checked")].map((other) => other.value);
  const box = h("input", { type: "checkbox", value: field.item, onchange: () => choose(field.item ? ticked() : box.checked) });
  let sent; // an answer to an earlier click must not undo a later one
  return [box, (value) => value !== sent && (box.checked = sent = value)];
}

function row(field, choose) {
  const [input, set] = control(() => field, choose);
  const [name, note] = [h("span", {}, field.series != null && badge(field.series), field.label), h("p.note")];
  if (field.help) explain(name, [field.help], input);
  input.setAttribute("aria-label", field.label);
  const label = field.wide ? h("label.wide", {}, input) : h({ checkbox: "label.check", range: "label.slider" }[input.type] ?? "label.boxed", {}, name, input);
  const another = { "aria-label": "Shuffle", title: "Another seed", onclick: () => choose(Math.floor(Math.random() * 10000)) };
  const dice = field.name === "seed" && h("button.dice", another, icon("M13 8a5 5 0 1 1-1.5-3.6M12 1.8v2.9H9.1"));
  handBack(input);
  let typing = false;
  input.addEventListener("input", () => (typing = input.type === "number"));
  for (const event of ["change", "blur"]) input.addEventListener(event, () => (typing = false));
  return {
    element: h(".field", {}, label, dice, note),
    update(latest) {
      field = latest;
      if (!typing) set(field.value);
      setText(note, field.note ?? "");
    },
  };
}

export class Form {
  constructor(send) {
    Object.assign(this, { send, element: h("section.form", { "aria-label": "Settings" }), sections: new Map(), rows: new Map() });
  }

  show(sections) {
    this.values = {};
    const arrange = (parent, children) => {
      for (const child of [...parent.children]) if (!children.includes(child)) child.remove();
      children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
    };
    for (const { name, value } of sections.flatMap(({ fields }) => fields)) this.values[name] = value;
    arrange(this.element, sections.filter(({ fields, hidden }) => fields.length && !hidden).map(({ title, folded, fields }) => {
      if (!this.sections.has(title)) {
        const section = folded ? h("details", {}, h("summary", {}, title)) : h("section", {}, title ? h("h2", {}, title) : null);
        section.append(h(".fields"));
        this.sections.set(title, section);
      }
      arrange(this.sections.get(title).lastChild, fields.map((field) => {
        const key = JSON.stringify([field.name, field.label, field.options?.map(({ label }) => label), field.buttons]);
        if (!this.rows.has(key)) {
          this.rows.set(key, field.buttons ? buttons(field, this.send) : row(field, (value) => this.send("set", { [field.name]: value })));
        }
        this.rows.get(key).update(field);
        return this.rows.get(key).element;
      }));
      return this.sections.get(title);
    }));
  }
}
