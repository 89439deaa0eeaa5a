import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod/mini';
import { decodeText, readBounded } from '../core/files.ts';
import { CrewError } from '../protocol/errors.ts';
import { PERMISSIONS, ROLES } from '../protocol/members.ts';
import { nameKey } from './names.ts';

const VERSION = 1;
const MAX_BYTES = 64 * 1024 * 1024;

const optionalText = z.optional(z.string());
const entrySchema = z.object({
  name: z.string(),
  slot: z.int(),
  client: z.string(),
  command: z.optional(z.array(z.string())),
  cwd: z.string(),
  permissions: z.enum(PERMISSIONS),
  role: z.optional(z.enum(ROLES)),
  model: optionalText,
  effort: optionalText,
  summonedBy: z.string(),
  /** The client's id for the conversation, and where it keeps the transcript. */
  session: optionalText,
  transcript: optionalText,
});
const fileSchema = z.object({ version: z.literal(VERSION), members: z.array(entrySchema) });

export type RosterEntry = z.infer<typeof entrySchema>;

/** Who should be running. It outlasts the server, and holds no environment. */
export class Roster {
  readonly #path: string;
  #entries: RosterEntry[] = [];

  constructor(stateDir: string) {
    this.#path = join(stateDir, 'roster.json');
    const bytes = readBounded(this.#path, MAX_BYTES);
    try {
      if (bytes) this.#entries = fileSchema.parse(JSON.parse(decodeText(bytes))).members;
    } catch {
      const cause = 'is damaged, or was written by a newer crew';
      throw new CrewError(`${this.#path} ${cause}. Upgrade crew, or move the file away.`, 'unreachable');
    }
  }

  get entries(): readonly RosterEntry[] {
    return this.#entries;
  }

  find(name: string): RosterEntry | undefined {
    return this.#entries.find((entry) => nameKey(entry.name) === nameKey(name));
  }

  put(entry: RosterEntry): void {
    this.#save([...this.#without(entry.name), entry]);
  }

  remove(name: string): void {
    this.#save(this.#without(name));
  }

  #without(name: string): RosterEntry[] {
    return this.#entries.filter((entry) => nameKey(entry.name) !== nameKey(name));
  }

  #save(members: RosterEntry[]): void {
    writeFileAtomic.sync(this.#path, `${JSON.stringify({ version: VERSION, members }, null, 2)}\n`, { mode: 0o600 });
    this.#entries = members;
  }
}
