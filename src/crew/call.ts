// What a server command knows about its caller, and the checks of what that caller may do.

import type { Kept } from '../base/kept.ts';
import type { Adapter } from '../clients/adapter.ts';
import { PROGRAM, SHELL } from '../clients/programs.ts';
import type { LiveSettings } from '../project/live-settings.ts';
import type { Project } from '../project/project.ts';
import type { Caller } from '../protocol/command.ts';
import type { Actor } from '../protocol/members.ts';
import type { Attempt, Environment, Install, ServerFrame, ViewEnd } from '../protocol/wire.ts';
import type { Crews } from './crews.ts';
import type { Externals } from './externals.ts';
import type { LastScreens } from './last-screens.ts';
import type { Launcher } from './launcher.ts';
import type { MessageQueue } from './mail/message-queue.ts';
import type { MessageRouter } from './mail/message-router.ts';
import type { Member } from './member.ts';
import type { Members } from './members.ts';
import type { Requests } from './requests.ts';
import type { Roles } from './roles/roles.ts';
import type { ToolCallPolicy } from './roles/tool-call-policy.ts';
import type { RosterEntry } from './roster.ts';
import type { Sandboxes } from './sandbox/sandboxes.ts';
import type { Sleep } from './sleep/sleep.ts';
import type { Stations } from './stations/stations.ts';
import type { Usage } from './usage.ts';
import type { Watchdog } from './watchdog.ts';

/** The server's parts that the members' and the mail's commands use. Other features add their own. */
export interface CrewParts {
  project: Project;
  crews: Crews;
  settings: LiveSettings;
  kept: Kept;
  launcher: Launcher;
  members: Members;
  externals: Externals;
  mail: MessageQueue;
  messageRouter: MessageRouter;
  requests: Requests;
  roles: Roles;
  toolPolicy: ToolCallPolicy;
  sandboxes: Sandboxes;
  stations: Stations;
  watchdog: Watchdog;
  usage: Usage;
  sleep: Sleep;
  lastScreens: LastScreens;
  /** The tasks and pipelines that members work on. */
  runner: {
    readonly paused: string[];
    environmentOf(entry: RosterEntry): Environment | undefined;
    resume(env: Environment, entry?: RosterEntry): Promise<void>;
  };
  prepareWorktree(name: string, call: Pick<Call, 'env' | 'signal'>): Promise<{ dir: string; port: number }>;
  register(newName?: string): void;
  stop(): Promise<void>;
  /** Ends this server once its calls are answered. The terminal host starts the next, on `install`. */
  restart(install: Install | undefined): Promise<void>;
}

/** Who calls a command on the server, and from where. */
export interface Call<Parts = CrewParts> {
  app: Parts;
  actor: Actor;
  /** The member whose process calls. When that is the person's own shell, `actor` is still the person. */
  member?: Member;
  pid?: number;
  env: Environment;
  cwd: string;
  attempt?: Attempt;
  /** For `restart`: the Node and the crew that the caller runs on. */
  install?: Install;
  /** Aborted when the caller disconnects. */
  signal: AbortSignal;
  /** Sends the caller a frame before the result. False when the caller has stopped reading. */
  send(frame: ServerFrame): boolean;
  /** From now on, this call does not keep an idle server running. */
  letGo(): void;
  /** Shows the dashboard on the caller's terminal, if it has lent one. */
  openView?(options: { noResize: boolean; focus: string | undefined; isAttached: boolean }): Promise<ViewEnd>;
  /** The person has approved this very call. */
  isApproved?: boolean;
}

export function callerOf({ actor, member }: Pick<Call, 'actor' | 'member'>): Caller {
  const { permissions = 'normal', role, task, round, run } = (actor.kind === 'member' && member?.entry) || {};
  const mayWrite = permissions !== 'read-only' && role !== 'tester';
  const mayStaff = mayWrite && permissions !== 'strict' && role !== 'worker' && !task && !run;
  return { ...actor, mayWrite, mayStaff, task, round };
}

/** The environment for the members that a call starts. A client gives its tools only part of the member's own. */
export function environmentOf({ actor, member, env }: Call): Environment {
  return actor.kind === 'member' && member ? member.env : env;
}

/** Thrown by a handler when only the person may do this. The message completes "NAME asks to …". */
export class NeedsApproval extends Error {}

export function requirePerson({ actor, isApproved }: Call, what: string): void {
  if (actor.kind !== 'person' && !isApproved) throw new NeedsApproval(what);
}

/** A member may act on itself and on the members that it summoned. The lead may act on all. */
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

export function requireLead(call: Call, what: string): void {
  if (call.actor.name !== call.app.members.lead?.name) requireNoMember(call, what);
}

export function requireNoMember(call: Call, what: string): void {
  if (call.actor.kind === 'member') requirePerson(call, what);
}

/** An agent may not send the project's code to a vendor that the person has neither put in the crew nor named. */
export function requireChosenClient(call: Call, { name, kind, title }: Adapter): void {
  if (kind !== 'agent' || !isConfined(call)) return;
  const { forcedClient, reviewClient, clients } = call.app.settings.current;
  const inCrew = call.app.members.roster.entries.map(({ client }) => client);
  if (![...inCrew, forcedClient, reviewClient, ...Object.keys(clients)].includes(name))
    requirePerson(call, `start ${title}, whose vendor would then get this project's code`);
}
