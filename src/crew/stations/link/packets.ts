// All that stations tell each other. Nothing from a peer is used before it has passed one of these schemas.

import * as z from 'zod/mini';
import { attempt } from '../../../base/attempt.ts';
import { LIMITS } from '../../../protocol/limits.ts';
import { ROLES, STATES } from '../../../protocol/members.ts';
import { STATUSES } from '../../../protocol/messages.ts';
import { NEED_KINDS } from '../../../protocol/snapshot.ts';
import { oneLine } from '../../../protocol/text.ts';
import { isName } from '../../names.ts';

/** Half of what a NATS server takes by default. */
export const PACKET_BYTES = 512 * 1024;
export const RECEIPTS_PER_PACKET = 100;
export const SHOWN_NEEDS = 50;

const version = z.literal(1);
const name = z.string().check(z.refine(isName));
const id = z.string().check(z.regex(/^[a-z0-9]{8}$/));
const hex256 = z.string().check(z.regex(/^[0-9a-f]{64}$/));
const whole = z.int().check(z.gte(0));
const line = (length: number) =>
  z.pipe(
    z.string(),
    z.transform((text) => oneLine(text, length)),
  );
const list = <Item extends z.ZodMiniType>(item: Item, most: number) => z.array(item).check(z.maxLength(most));

const fileSchema = z.object({
  name: z.string().check(z.maxLength(255), z.regex(/^(?!\s*\.{0,2}\s*$)[^/\\\p{Cc}\u202a-\u202e\u2066-\u2069]+$/u)),
  size: whole.check(z.lte(LIMITS.remoteFileBytes)),
  digest: hex256,
  key: hex256,
});

const letterSchema = z.object({
  version,
  kind: z.literal('letter'),
  /** The sender's crew. Its station is not here: that is in the subject. */
  crew: name,
  id,
  /** Greater than that of each earlier letter between the two crews. */
  seq: whole,
  from: name,
  label: z.nullable(line(40)),
  to: name,
  text: z.string().check(z.maxLength(LIMITS.typedMessageBytes)),
  files: list(fileSchema, LIMITS.remoteFiles),
});

const receiptSchema = z.object({ id, status: z.enum(STATUSES), reason: z.nullable(line(500)) });

export const packetSchema = z.discriminatedUnion('kind', [
  letterSchema,
  z.object({ version, kind: z.literal('receipts'), crew: name, receipts: list(receiptSchema, RECEIPTS_PER_PACKET) }),
  // Asks for the status of letters that were taken, and whose final status has not come.
  z.object({ version, kind: z.literal('inquiry'), crew: name, ids: list(id, RECEIPTS_PER_PACKET) }),
]);

export const presenceSchema = z.object({
  version,
  crew: name,
  place: line(40),
  /** A new id for each connection. */
  session: z.optional(line(40)),
  isOnline: z.boolean(),
  members: list(
    z.object({
      name,
      client: line(40),
      state: z.enum(STATES),
      outcome: z.nullable(z.enum(['done', 'failed'])),
      role: z.nullable(z.enum(ROLES)),
      since: whole,
      isListening: z.boolean(),
    }),
    LIMITS.members,
  ),
  needs: list(
    z.object({
      id: line(100),
      kind: z.enum(NEED_KINDS),
      subject: line(100),
      text: line(200),
      member: z.optional(name),
      since: whole,
    }),
    SHOWN_NEEDS,
  ),
});

export type Packet = z.infer<typeof packetSchema>;
export type LetterPacket = z.infer<typeof letterSchema>;
export type FileNote = z.infer<typeof fileSchema>;
export type Receipt = z.infer<typeof receiptSchema>;
export type Presence = z.infer<typeof presenceSchema>;

/** Undefined for anything malformed. */
export function decode<Value>(schema: z.ZodMiniType<Value>, bytes: Uint8Array): Value | undefined {
  if (bytes.length > PACKET_BYTES) return undefined;
  return attempt(() => schema.parse(JSON.parse(new TextDecoder().decode(bytes))));
}
