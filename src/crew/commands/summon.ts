import { resolve } from 'node:path';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import type { Adapter } from '../../clients/adapter.ts';
import { adapterForCommand, PROGRAM, SHELL } from '../../clients/programs.ts';
import { chooseAdapter } from '../../clients/registry.ts';
import { locateInProject } from '../../project/checkouts.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';
import { BACKENDS, PERMISSIONS, type Permissions, roleNamed } from '../../protocol/members.ts';
import { hasGoneWrong } from '../../protocol/messages.ts';
import { client, name, permissions } from '../../protocol/params.ts';
import { plural } from '../../protocol/text.ts';
import { type Call, isConfined, requireAuthority, requireChosenClient, requirePerson } from '../call.ts';
import { deliveryLine } from '../mail/commands/shared.ts';
import { checkText, failedDelivery } from '../mail/message-router.ts';
import { checkName } from '../names.ts';
import { missingServers } from '../persona-servers.ts';
import { findOwnRecord, loadPersona, type Persona } from '../records/personas.ts';
import { parseVerb } from '../roles/verbs.ts';
import { serverCommand } from '../server-command.ts';
import { describeMember } from './shared/members.ts';

interface Wanted {
  name: string;
  client?: string;
  persona?: string;
  command?: string[];
  permissions?: Permissions;
}

export default serverCommand({
  summary: 'Start a member: an agent client, a shell or any program',
  topic: 'Members',
  params: {
    name: { ...name, help: 'A name without spaces; letter case does not matter' },
    message: { type: 'string', positional: true, stdinLimit: LIMITS.messageBytes, help: 'Its first message' },
    client,
    persona: { type: 'string', value: 'P', help: 'Its persona; by default your own with its name, if there is one' },
    role: { type: 'string', value: 'R', help: 'coordinator, worker or tester' },
    model: { type: 'string', value: 'M', help: "The client's name for a model" },
    effort: { type: 'string', value: 'E', help: "The client's name for a level of effort" },
    permissions: { ...permissions, help: 'What it may do without asking' },
    cwd: {
      type: 'string',
      value: 'DIR',
      help: 'Where it works, in its worktree if it has one; the current folder by default',
    },
    worktree: { type: 'boolean', help: 'Give it a prepared worktree, on a branch with its name' },
    backend: { type: 'string', value: 'B', choices: BACKENDS, notForTools: true, help: 'What holds its terminal' },
    slot: {
      type: 'number',
      value: 'N',
      notForTools: true,
      help: 'Its place in the sidebar; the first free one by default',
    },
    command: { type: 'list', trailing: true, notForTools: true, help: 'Run this program instead of a client' },
  },
  examples: [
    'crew summon flint "Fix the failing test" --client codex',
    'crew summon sh --client shell',
    'crew summon web -- npm run dev',
  ],
  server: 'start',
  isTool: true,

  async run(args, call) {
    const { app, actor, env } = call;
    const { name, message, client, command, slot } = args;
    checkName(name);
    if (command?.length === 0) throw new CrewError('Give a program after --, such as: crew summon web -- npm run dev');
    if (command && client) throw new CrewError('Give either --client or a program after --, not both.');
    const place = { env, cwd: resolve(call.cwd, args.cwd ?? '.'), settings: app.settings.require() };
    const persona = personaFor(args, call);
    const adapter = command
      ? adapterForCommand(command)
      : chooseAdapter(client, persona?.client ?? ownClient(call), place);
    if (adapter.name !== persona?.client) requireChosenClient(call, adapter);
    const role = args.role === undefined ? persona?.role : roleNamed(args.role);
    if (message !== undefined) parseVerb(checkText({ message }));
    if (adapter.kind === 'shell' && (message !== undefined || role)) {
      throw new CrewError('A shell takes no message and no role: a message would run as a command.');
    }
    app.roles.check(name, role);
    // A worker or a tester could otherwise use a new member to avoid the limits of its role.
    const { task, run } = (actor.kind === 'member' && call.member?.entry) || {};
    if (task || run || (actor.kind === 'member' && ['worker', 'tester'].includes(app.roles.of(actor.name) ?? '')))
      requirePerson(call, `summon ${name}`);
    const isReplacing = app.members.roster.find(name)?.session !== undefined;
    if (app.members.roster.find(name) && !app.members.isRunning(name)) requireAuthority(call, name, 'replace');
    const permissions = permissionsFor(call, args, adapter, [
      place.settings.permissions,
      persona?.permissions ?? 'trust',
    ]);
    requireOwnFolder(call, name, place.cwd);

    const folder = args.worktree && args.cwd ? locateInProject(app.project, place.cwd)?.path : '.';
    if (!folder) throw new CrewError('With --worktree, --cwd names a folder of this repository.');
    if (args.worktree && app.members.isRunning(name))
      throw new CrewError(`The name "${name}" is taken. Choose another.`);
    // Preparing a worktree runs the repository's own commands.
    if (args.worktree) requirePerson(call, `summon ${name} in a new worktree, running the project's prepare commands`);
    const worktree = args.worktree ? await app.prepareWorktree(name, call) : undefined;
    if (worktree) place.cwd = resolve(worktree.dir, folder);

    // A persona's model means something only to the client that it was written for.
    const tuning = persona && !command && (persona.client ?? adapter.name) === adapter.name ? persona : undefined;
    const tuned = { model: args.model ?? tuning?.model, effort: args.effort ?? tuning?.effort };
    const wanted = { name, slot, client: adapter.name, command, cwd: place.cwd, permissions, role, ...tuned };
    const backend = args.backend === 'tmux' ? args.backend : undefined;
    const waiting = app.mail.mailbox.openFor(name).size;
    const member = await app.members.summon(
      { ...wanted, persona: persona?.name, summonedBy: actor.name, backend, port: worktree?.port },
      { adapter, place, isResuming: false },
      () => app.roles.makeRoom(name, role),
    );

    const notes = [
      isReplacing &&
        `This replaces an earlier ${name} and its conversation, which crew resume would have brought back.`,
      args.backend === 'mux' && `The mux backend exists only on Windows, so ${name} is embedded.`,
      adapter.isUntested && `crew has never been tested with ${adapter.title}.`,
      ...(persona ? missingServers(persona, adapter, place, permissions) : []),
      waiting > 0 && `${name} gets ${plural(waiting, 'message')} that waited for an earlier member of that name.`,
    ].filter((note) => typeof note === 'string');
    const refused = (error: unknown) => [failedDelivery(name, error)];
    const sending = { sender: actor, cwd: call.cwd, signal: call.signal };
    const deliveries =
      message === undefined ? [] : await app.messageRouter.send({ target: name, message }, sending).catch(refused);
    return { ...describeMember(app, member), deliveries, notes };
  },

  doing: ({ name }) => `Summoning ${name}`,
  format({ name, client, slot, deliveries, notes }) {
    const out = `${name} is in slot ${slot}${client === PROGRAM.name ? '' : `, on ${client}`}.\n${deliveries.map(deliveryLine).join('')}`;
    return { out, note: notes.join('\n'), exitCode: deliveries.some(hasGoneWrong) ? EXIT.failed : 0 };
  },
});

function personaFor({ name, persona, command, client }: Wanted, { app }: Call): Persona | undefined {
  const { records } = app.launcher;
  const isBare = Boolean(command) || client?.toLowerCase() === SHELL.name;
  const chosen = persona ?? (!isBare && findOwnRecord(records, name) ? name : undefined);
  return chosen === undefined ? undefined : loadPersona(records, chosen);
}

/** A member cannot give another more permissions than it has, and only the person chooses `trust`. */
function permissionsFor(
  call: Call,
  { name, command, permissions }: Wanted,
  adapter: Adapter,
  defaults: Permissions[],
): Permissions {
  const rank = (level: Permissions) => PERMISSIONS.indexOf(level);
  const ceiling = call.actor.kind === 'member' ? call.member!.entry.permissions : 'trust';
  if (adapter.name === PROGRAM.name || adapter.name === SHELL.name) {
    if (permissions) throw new CrewError('--permissions is for agent clients; crew cannot apply it to other programs.');
    // A bare program would be a way around the summoner's own dialogs and sandbox.
    if (isConfined(call)) requirePerson(call, `summon ${name} to run ${command?.join(' ') ?? 'a shell'}`);
    return 'normal';
  }
  if (permissions === 'trust' || (permissions && rank(permissions) > rank(ceiling))) {
    requirePerson(call, `summon ${name} on ${adapter.name} with ${permissions} permissions`);
  }
  return permissions ?? PERMISSIONS[Math.min(...[...defaults, ceiling].map(rank))]!;
}

/** A member in another folder could reach files that its summoner cannot. */
function requireOwnFolder(call: Call, name: string, cwd: string): void {
  if (!isConfined(call) || locateInProject(call.app.project, cwd)) return;
  if (isWithin(resolveLinks(cwd), call.member!.entry.cwd)) return;
  requirePerson(call, `summon ${name} outside the project, in ${cwd}`);
}

/** An agent that names no client summons a member on its own client. */
function ownClient({ actor, member }: Call): string | undefined {
  return actor.kind === 'member' && member?.adapter.kind === 'agent' ? member.adapter.name : undefined;
}
