// What a visitor has written. Editing an example or a link's code makes a new version, and never replaces the draft.
import { kept } from "../common/dom.js";

export interface Version {
  title: string;
  code: string;
}

// What the editor holds. A version of -1 is the draft, and with none it is code that nobody has edited yet.
export interface Opened extends Version {
  version?: number;
  link?: { run?: string }; // if it came in one, and has not been run
}

export const DRAFT = -1;

export const versions = (): Version[] => JSON.parse(kept.always.randomswapVersions ?? "[]");

export function stored(version: number): Opened | undefined {
  if (version !== DRAFT) return versions()[version] && { ...versions()[version], version };
  const code = kept.always.randomswapDraft;
  return code === undefined ? undefined : { title: "Your draft", code, version };
}

// What this tab had open before a reload.
export function lastOpened(): Opened | undefined {
  const opened: Opened | null = JSON.parse(kept.inTab.randomswapOpened ?? "null");
  if (opened && opened.version === undefined) return opened;
  return stored(opened?.version ?? DRAFT);
}

export function remember(opened: Opened) {
  const isStored = opened.version !== undefined;
  kept.inTab.randomswapOpened = JSON.stringify(isStored ? { version: opened.version } : opened);
}

// Stores an edit, and returns what is open from now on.
export function edited(opened: Opened, code: string): Opened {
  const all = versions();
  const hasDraft = kept.always.randomswapDraft !== undefined;
  const version = opened.version ?? (hasDraft ? all.length : DRAFT);
  const title = opened.version === undefined ? `Your version ${version + 1}: ${opened.title}` : opened.title;
  if (version === DRAFT) kept.always.randomswapDraft = code;
  else {
    all[version] = { title, code };
    kept.always.randomswapVersions = JSON.stringify(all);
  }
  const now = { title, code, version };
  remember(now);
  return now;
}
