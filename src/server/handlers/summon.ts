import { resolve } from 'node:path';
import { pausedWork } from '../../attention/needs.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import type { Adapter } from '../../clients/adapter.ts';
import { paneEnvironment } from '../../clients/environment.ts';
import { adapterForCommand, PROGRAM, SHELL } from '../../clients/programs.ts';
import { adapterNamed, chooseAdapter } from '../../clients/registry.ts';
import { checkText } from '../../crew/mail/message-router.ts';
import { checkName, LEAD_NAME } from '../../crew/names.ts';
import { missingServers } from '../../crew/persona-servers.ts';
import { findOwnRecord, loadPersona, loadPersonas, type Persona } from '../../crew/records/personas.ts';
import { parseVerb } from '../../crew/roles/verbs.ts';
import type { RosterEntry } from '../../crew/roster.ts';
import { locateInProject } from '../../project/checkouts.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { PERMISSIONS, type Permissions, roleNamed } from '../../protocol/members.ts';
import type { Args, Results } from '../../protocol/operations.ts';
import { plural } from '../../protocol/text.ts';
import { type Call, type Handlers, isConfined, requireAuthority, requirePerson } from '../call.ts';
import { describeMember } from '../snapshot.ts';

export const summonHandlers = {
  summon,

  async start({ client }, call) {
    const { members, launcher } = call.app;
    if (members.lead) return { ...members.lead.info, deliveries: [], notes: [`${members.lead.name} leads already.`] };
    const former = members.roster.find(call.app.roles.coordinator ?? LEAD_NAME);
    if (former && [undefined, former.client].includes(client?.toLowerCase())) {
      requireAuthority(call, former.name, 'resume');
      await resume(former, call);
      return { ...members.get(former.name).info, deliveries: [], notes: [`${former.name} was stopped, and is back.`] };
    }
    // A persona that leads and names this client is preferred to the usual lead.
    const leader =
      client &&
      loadPersonas(launcher.records).personas.find(
        (each) => each.role === 'coordinator' && each.client === client.toLowerCase(),
      );
    return summon({ name: LEAD_NAME, persona: leader ? leader.name : LEAD_NAME, role: 'coordinator', client }, call);
  },

  async resume({ name }, call) {
    const { members } = call.app;
    const chosen = name === undefined ? members.roster.entries : [members.entryOf(name)];
    const entries = chosen.filter((entry) => !members.isRunning(entry.name));
    for (const entry of entries) requireAuthority(call, entry.name, 'resume');
    const result: Results['resume'] = { resumed: chosen.length > 0 ? [] : pausedWork(call.app), failed: [] };
    await Promise.all(
      entries.map((entry) =>
        resume(entry, call).then(
          () => result.resumed.push(entry.name),
          (error) => result.failed.push({ name: entry.name, reason: messageOf(error) }),
        ),
      ),
    );
    await call.app.runner.drive(call.member?.env ?? call.env);
    return result;
  },
} satisfies Partial<Handlers>;

async function resume(entry: RosterEntry, { app, env }: Call): Promise<void> {
  const settings = app.settings.require();
  const adapter = entry.command ? adapterForCommand(entry.command) : adapterNamed(entry.client, settings);
  await app.members.summon(entry, { adapter, place: { env, cwd: entry.cwd, settings }, isResuming: true });
}

async function summon(args: Args<'summon'>, call: Call): Promise<Results['summon']> {
  const { app, actor, env } = call;
  const { name, message, client, command, slot } = args;
  checkName(name);
  if (command?.length === 0) throw new CrewError('Give a program after --, such as: crew summon web -- npm run dev');
  if (command && client) throw new CrewError('Give either --client or a program after --, not both.');
  const place = { env, cwd: resolve(call.cwd, args.cwd ?? '.'), settings: app.settings.require() };
  const persona = personaFor(args, call);
  const adapter = command ? adapterForCommand(command) : chooseAdapter(client, persona?.client, place);
  const role = args.role === undefined ? persona?.role : roleNamed(args.role);
  if (message !== undefined) parseVerb(checkText({ message }));
  if (adapter.kind === 'shell' && (message !== undefined || role)) {
    throw new CrewError('A shell takes no message and no role: a message would run as a command.');
  }
  app.roles.check(name, role);
  // A new member would be a way around the limits of the role.
  if (actor.kind === 'member' && ['worker', 'tester'].includes(app.roles.of(actor.name) ?? ''))
    requirePerson(call, `summon ${name}`);
  const isReplacing = app.members.roster.find(name)?.session !== undefined;
  if (app.members.roster.find(name) && !app.members.isRunning(name)) requireAuthority(call, name, 'replace');
  const permissions = grant(call, args, adapter, [place.settings.permissions, persona?.permissions ?? 'trust']);
  requireOwnFolder(call, name, place.cwd);

  const folder = args.worktree && args.cwd ? locateInProject(app.project, place.cwd)?.path : '.';
  if (!folder) throw new CrewError('With --worktree, --cwd names a folder of this repository.');
  if (args.worktree && app.members.isRunning(name)) throw new CrewError(`The name "${name}" is taken. Choose another.`);
  // Preparing it runs the repository's own commands.
  if (args.worktree) requirePerson(call, `summon ${name} in a new worktree, running the project's prepare commands`);
  const worktree = args.worktree
    ? (JSON.parse(await app.command.run(['worktree', name, '--json'], paneEnvironment(env))) as {
        dir: string;
        port: number;
      })
    : undefined;
  if (worktree) place.cwd = resolve(worktree.dir, folder);

  // A persona's model means something only to the client that it was written for.
  const tuning = persona && !command && (persona.client ?? adapter.name) === adapter.name ? persona : undefined;
  const wanted = {
    ...{ name, slot, client: adapter.name, command, cwd: place.cwd, permissions, role, persona: persona?.name },
    ...{ model: args.model ?? tuning?.model, effort: args.effort ?? tuning?.effort, summonedBy: actor.name },
  };
  const backend = args.backend === 'tmux' ? args.backend : undefined;
  const waiting = app.mail.mailbox.openFor(name).size;
  const member = await app.members.summon(
    { ...wanted, backend, port: worktree?.port },
    { adapter, place, isResuming: false },
    () => app.roles.makeRoom(name, role),
  );

  const notes = [
    ...(isReplacing
      ? [`This replaces an earlier ${name} and its conversation, which crew resume would have brought back.`]
      : []),
    ...(args.backend === 'mux' ? [`The mux backend exists only on Windows, so ${name} is embedded.`] : []),
    ...(adapter.isUntested ? [`crew has never been tested with ${adapter.title}.`] : []),
    ...(persona ? missingServers(persona, adapter, place, permissions) : []),
    ...(waiting > 0
      ? [`${name} gets ${plural(waiting, 'message')} that waited for an earlier member of that name.`]
      : []),
  ];
  const refused = (error: unknown) => [{ id: '', to: name, status: 'failed' as const, reason: messageOf(error) }];
  const sending = { sender: actor, cwd: call.cwd, signal: call.signal };
  const deliveries =
    message === undefined ? [] : await app.messageRouter.send({ target: name, message }, sending).catch(refused);
  return { ...describeMember(app, member), deliveries, notes };
}

function personaFor({ name, persona, command, client }: Args<'summon'>, { app }: Call): Persona | undefined {
  const { records } = app.launcher;
  const isBare = Boolean(command) || client?.toLowerCase() === SHELL.name;
  const chosen = persona ?? (!isBare && findOwnRecord(records, name) ? name : undefined);
  return chosen === undefined ? undefined : loadPersona(records, chosen);
}

/** A member cannot summon another with more than it has, and only the person chooses `trust`. */
function grant(
  call: Call,
  { name, command, permissions }: Args<'summon'>,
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

/** Working somewhere else would be more than the summoner has, too. */
function requireOwnFolder(call: Call, name: string, cwd: string): void {
  if (
    !isConfined(call) ||
    locateInProject(call.app.project, cwd) ||
    isWithin(resolveLinks(cwd), call.member!.entry.cwd)
  )
    return;
  requirePerson(call, `summon ${name} outside the project, in ${cwd}`);
}
