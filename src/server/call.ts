import { PROGRAM, SHELL } from '../clients/programs.ts';
import type { Member } from '../crew/member.ts';
import type { Actor } from '../protocol/members.ts';
import type { Args, OPERATIONS, Results, ServerOperation } from '../protocol/operations.ts';
import type { Environment, ServerFrame } from '../protocol/wire.ts';
import type { App } from './app.ts';
import type { Link } from './viewer/link.ts';

/** Who asks for an operation, and from where. */
export interface Call {
  app: App;
  actor: Actor;
  /** The member whose process asks. For the person's own shell, the actor is the person all the same. */
  member?: Member;
  pid?: number;
  env: Environment;
  cwd: string;
  /** Raised when the caller has gone. */
  signal: AbortSignal;
  /** Sends the caller something before the result. False when it has stopped reading. */
  send(frame: ServerFrame): boolean;
  /** From now on, this call does not keep an idle server running. */
  letGo(): void;
  /** The caller's terminal, for a view. */
  link?: Link;
  /** The person has approved this very call. */
  isApproved?: boolean;
  /** Runs another operation as the same caller. */
  run<Op extends ServerOperation>(op: Op, args: Args<Op>, change?: Partial<Call>): Promise<Results[Op]>;
}

export type Handler<Op extends ServerOperation> = (args: Args<Op>, call: Call) => Results[Op] | Promise<Results[Op]>;
/** An operation that needs no server is answered by the command itself. */
export type Handlers = {
  [Op in ServerOperation as (typeof OPERATIONS)[Op]['server'] extends 'none' ? never : Op]: Handler<Op>;
};

/** Thrown by a handler when only the person may do this. The message completes "NAME asks to …". */
export class NeedsApproval extends Error {}

export function requirePerson({ actor, isApproved }: Call, what: string): void {
  if (actor.kind !== 'person' && !isApproved) throw new NeedsApproval(what);
}

/** A member has a say over itself and those it summoned, and the lead over everyone. */
export function requireAuthority(call: Call, name: string, verb: string): void {
  const { actor, app } = call;
  const entry = app.members.entryOf(name);
  if (actor.kind !== 'member' || [app.members.lead?.name, entry.name, entry.summonedBy].includes(actor.name)) return;
  requirePerson(call, `${verb} ${entry.name}`);
}

/** The caller is an agent whose client limits what it may do, so crew must not do more on its behalf. */
export function isConfined({ actor, member }: Call): boolean {
  return (
    actor.kind === 'member' &&
    member!.entry.permissions !== 'trust' &&
    ![PROGRAM.name, SHELL.name].includes(member!.adapter.name)
  );
}
