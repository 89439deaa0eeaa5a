import type { Actor } from '../protocol/members.ts';
import type { Args, Results, ServerOperation } from '../protocol/operations.ts';
import type { Environment } from '../protocol/wire.ts';
import type { App } from './app.ts';
import type { Link } from './viewer/link.ts';

/** Who asks for an operation, and from where. */
export interface Call {
  app: App;
  actor: Actor;
  env: Environment;
  cwd: string;
  /** Raised when the caller has gone. */
  signal: AbortSignal;
  /** The caller's terminal, for a view. */
  link?: Link;
  /** The person has approved this very call. */
  isApproved?: boolean;
  /** Runs another operation as the same caller. */
  run<Op extends ServerOperation>(op: Op, args: Args<Op>, change?: Partial<Call>): Promise<Results[Op]>;
}

export type Handler<Op extends ServerOperation> = (args: Args<Op>, call: Call) => Results[Op] | Promise<Results[Op]>;
export type Handlers = { [Op in ServerOperation]: Handler<Op> };

/** Thrown by a handler when only the person may do this. The message completes "NAME asks to …". */
export class NeedsApproval extends Error {}

export function requirePerson({ actor, isApproved }: Call, what: string): void {
  if (actor.kind !== 'person' && !isApproved) throw new NeedsApproval(what);
}

/** The longest that a timer can wait, in milliseconds. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function timeoutMs(seconds: number): number {
  return Math.min(Math.ceil(seconds * 1000), MAX_TIMER_MS);
}
