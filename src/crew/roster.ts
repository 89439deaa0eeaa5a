import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { isWithin } from '../base/inside.ts';
import type { Stored } from '../base/stored.ts';
import { type RosterEntry, rosterFile } from '../project/roster-file.ts';
import { nameKey } from './names.ts';

export type { RosterEntry };

export const newToken = (): string => randomBytes(16).toString('hex');

/** The members that should be running. The roster outlasts the server, and holds no environment. */
export class Roster {
  readonly #file: Stored<RosterEntry[]>;
  #entries: RosterEntry[];

  /** Without the project's `root`, the entries are as they were stored. */
  constructor(
    stateDir: string,
    private readonly root?: string,
  ) {
    this.#file = rosterFile(stateDir);
    this.#entries = this.#file.value.map((entry) => (root ? relocated(root, entry) : entry));
  }

  get entries(): readonly RosterEntry[] {
    return this.#entries;
  }

  find(name: string): RosterEntry | undefined {
    const key = nameKey(name);
    return this.entries.find((entry) => nameKey(entry.name) === key);
  }

  put(entry: RosterEntry): void {
    this.#save([...this.#without([entry.name]), { ...entry, root: this.root }].sort((a, b) => a.slot - b.slot));
  }

  remove(names: string[]): void {
    this.#save(this.#without(names));
  }

  #save(entries: RosterEntry[]): void {
    this.#file.save(entries);
    this.#entries = entries;
  }

  #without(names: string[]): RosterEntry[] {
    const keys = new Set(names.map(nameKey));
    return this.entries.filter((entry) => !keys.has(nameKey(entry.name)));
  }
}

/** Adapts an entry to a moved or copied project. A copy needs a new token: the old marks the original's processes. */
function relocated(root: string, entry: RosterEntry): RosterEntry {
  const { root: former = root, cwd } = entry;
  if (former === root) return entry;
  const hasMoved = isWithin(cwd, former) || !existsSync(cwd);
  const token = existsSync(former) ? newToken() : entry.token;
  return { ...entry, root, token, cwd: hasMoved ? resolve(root, relative(former, cwd)) : cwd };
}
