import { join } from 'node:path';
import * as z from 'zod/mini';
import { Stored } from '../base/stored.ts';
import { BACKENDS, PERMISSIONS, ROLES } from '../protocol/members.ts';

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

/** The server writes it. A member's hook reads it when the server does not answer. */
export function rosterFile(stateDir: string): Stored<RosterEntry[]> {
  return new Stored(join(stateDir, 'roster.json'), z.array(entrySchema), []);
}
