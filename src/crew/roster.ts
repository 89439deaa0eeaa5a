import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import * as z from 'zod/mini';
import { isWithin } from '../base/inside.ts';
import { Stored } from '../base/stored.ts';
import { BACKENDS, PERMISSIONS, ROLES } from '../protocol/members.ts';
import { nameKey } from './names.ts';

const VERSION = 1;

const optionalText = z.optional(z.string());
const entrySchema = z.object({
  name: z.string(),
  slot: z.int(),
  client: z.string(),
  command: z.optional(z.array(z.string())),
  backend: z.optional(z.enum(BACKENDS)),
  cwd: z.string(),
  permissions: z.enum(PERMISSIONS),
  role: z.optional(z.enum(ROLES)),
  persona: optionalText,
  model: optionalText,
  effort: optionalText,
  summonedBy: z.string(),
  /** The task that it builds or, with a round, reviews. */
  task: optionalText,
  round: z.optional(z.int()),
  /** The run whose stage it is. */
  run: optionalText,
  port: z.optional(z.int()),
  /** Approved commands that it may run unasked. */
  checks: z.optional(z.array(z.string())),
  /** In the environment of every process of this member, and of no other. */
  token: z.string(),
  /** The client's id for the conversation, and where it keeps the transcript. */
  session: optionalText,
  transcript: optionalText,
  /** While it is limited: when that ends, or 0 if its client did not say. */
  limitedUntil: z.optional(z.number()),
  /** Where the project was when this was written. */
  root: optionalText,
});

export type RosterEntry = z.infer<typeof entrySchema>;

export const newToken = (): string => randomBytes(16).toString('hex');

/** Who should be running. It outlasts the server, and holds no environment. */
export class Roster {
  readonly #file: Stored<RosterEntry[]>;
  readonly #root: string | undefined;
  #entries: RosterEntry[];

  /** Without the project's `root`, the entries are as they were stored. */
  constructor(stateDir: string, root?: string) {
    this.#file = new Stored(join(stateDir, 'roster.json'), VERSION, z.array(entrySchema), []);
    this.#root = root;
    this.#entries = this.#file.value.map((entry) => (root ? broughtTo(root, entry) : entry));
  }

  get entries(): readonly RosterEntry[] {
    return this.#entries;
  }

  find(name: string): RosterEntry | undefined {
    const key = nameKey(name);
    return this.entries.find((entry) => nameKey(entry.name) === key);
  }

  put(entry: RosterEntry): void {
    this.#save([...this.#without([entry.name]), { ...entry, root: this.#root }].sort((a, b) => a.slot - b.slot));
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

/** A member follows a project that was moved or copied. In a copy, its token would mark the original's processes. */
function broughtTo(root: string, entry: RosterEntry): RosterEntry {
  const { root: former = root, cwd } = entry;
  if (former === root) return entry;
  const hasMoved = isWithin(cwd, former) || !existsSync(cwd);
  const token = existsSync(former) ? newToken() : entry.token;
  return { ...entry, root, token, cwd: hasMoved ? resolve(root, relative(former, cwd)) : cwd };
}
