// The stored list of members. The server writes it, and a member's hook reads it when the server does not answer.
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
  /** The task that the member builds, or reviews if `round` is set. */
  task: optionalText,
  round: z.optional(z.int()),
  /** The pipeline in which the member works on a stage. */
  run: optionalText,
  port: z.optional(z.int()),
  /** Identifies the member: all of its processes, and no others, have this value in their environment. */
  token: z.string(),
  /** The client's id for the conversation, and where it keeps the transcript. */
  session: optionalText,
  transcript: optionalText,
  /** When its usage limit ends, or 0 if the client did not say. Set only while the member is limited. */
  limitedUntil: z.optional(z.number()),
  /** Its last turn has begun and not ended. For a member that no longer runs, that turn was cut off. */
  isInTurn: z.optional(z.literal(true)),
  /** Where the project was when this was written. */
  root: optionalText,
});

export type RosterEntry = z.infer<typeof entrySchema>;

export const rosterPath = (stateDir: string): string => join(stateDir, 'roster.json');

export function rosterFile(stateDir: string): Stored<RosterEntry[]> {
  return new Stored(rosterPath(stateDir), z.array(entrySchema), []);
}
