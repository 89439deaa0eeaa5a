import { resolve } from 'node:path';
import type { Adapter } from '../../crew/clients/adapter.ts';
import { adapterForCommand, chooseAdapter } from '../../crew/clients/registry.ts';
import { takeHookEvent } from '../../crew/hooks.ts';
import { checkText } from '../../crew/mail/post.ts';
import { LEAD_NAME, nameKey } from '../../crew/names.ts';
import { CrewError } from '../../protocol/errors.ts';
import { PERMISSIONS, type Permissions, type Role } from '../../protocol/members.ts';
import { deliveryOf } from '../../protocol/messages.ts';
import type { Args, Results } from '../../protocol/operations.ts';
import { type Call, type Handlers, requirePerson } from '../call.ts';

export const memberHandlers = {
  summon: (args, call) => summon(args, call),

  start({ client }, call) {
    const { lead } = call.app.members;
    return lead ? { ...lead.info, deliveries: [] } : summon({ name: LEAD_NAME, client }, call, 'coordinator');
  },

  list: (_, { app }) => app.members.all.map(({ info }) => info),

  async release({ name }, call) {
    requireAuthority(call, name, 'release');
    return { name: await call.app.members.release(name) };
  },

  reset({ name }, call) {
    const { app, actor } = call;
    const member = app.members.get(name);
    const { resetCommand } = member.adapter;
    if (!resetCommand)
      throw new CrewError(`${member.name} is not an agent client, so it has no conversation to reset.`);
    if (member.state === 'exited') throw new CrewError(`${member.name} has exited. Summon it again instead.`, 'failed');
    requireAuthority(call, name, 'reset');
    const { transcript } = member.entry;
    const sources = `the files, crew mission and crew inbox${transcript ? `, and the end of your last session in ${transcript}` : ''}`;
    const message = `Your conversation was reset. Recall where you were from ${sources}. Say it in a few lines, then wait.`;
    const sent = [...app.post.command(actor, member, resetCommand), ...app.post.send(actor, { target: name, message })];
    return { deliveries: sent.map(deliveryOf) };
  },

  async stop(_, call) {
    if (call.actor.kind === 'member') requirePerson(call, 'stop the whole crew');
    const stopped = call.app.members.all.map(({ name }) => name);
    await call.app.stop();
    return { stopped };
  },

  'hook event'({ event = '' }, { app, env }) {
    const member = app.members.withToken(env.CREW_TOKEN);
    if (member) takeHookEvent(event, member, app.members, app.post);
    return { reply: '' };
  },

  async answer({ id, approve = false }, { app }) {
    if (!(await app.requests.answer(id, approve))) app.post.dismiss(id);
    return null;
  },
} satisfies Partial<Handlers>;

async function summon(args: Args<'summon'>, call: Call, role?: Role): Promise<Results['summon']> {
  const { app, actor, env } = call;
  const { name, message, client, command, model, effort, slot } = args;
  if (command?.length === 0) throw new CrewError('Give a program after --, such as: crew summon web -- npm run dev');
  if (command && client) throw new CrewError('Give either --client or a program after --, not both.');
  const place = { env, cwd: resolve(call.cwd, args.cwd ?? '.'), settings: app.settings.require() };
  const adapter = command ? adapterForCommand(command) : chooseAdapter(client, place);
  if (message !== undefined) checkText(message);
  if (message !== undefined && adapter.kind === 'shell')
    throw new CrewError('A shell takes no message: it would run as a command.');
  if (adapter.kind !== 'agent' && (model || effort || args.permissions)) {
    throw new CrewError(
      '--model, --effort and --permissions are for agent clients; crew cannot apply them to other programs.',
    );
  }
  const permissions = grant(call, args, adapter, place.settings.permissions);
  const wanted = { name, slot, client: adapter.name, command, cwd: place.cwd, permissions, role, model, effort };
  const member = await app.members.summon({ ...wanted, summonedBy: actor.name }, adapter, place);
  const sent = message === undefined ? [] : app.post.send(actor, { target: name, message });
  return { ...member.info, deliveries: sent.map(deliveryOf) };
}

/** A member cannot summon another with more than it has, and only the person chooses `trust`. */
function grant(
  call: Call,
  { name, command, permissions }: Args<'summon'>,
  adapter: Adapter,
  usual: Permissions,
): Permissions {
  const summoner = call.actor.kind === 'member' ? call.app.members.get(call.actor.name) : undefined;
  const ceiling = summoner?.entry.permissions ?? 'trust';
  const isWithin = (level: Permissions) => PERMISSIONS.indexOf(level) <= PERMISSIONS.indexOf(ceiling);
  if (adapter.kind !== 'agent') {
    // A bare program would be a way around the summoner's own dialogs and sandbox.
    if (summoner?.adapter.kind === 'agent' && ceiling !== 'trust')
      requirePerson(call, `summon ${name} to run ${command?.join(' ') ?? 'a shell'}`);
    return 'normal';
  }
  if (permissions === 'trust' || (permissions && !isWithin(permissions))) {
    requirePerson(call, `summon ${name} on ${adapter.name} with ${permissions} permissions`);
  }
  return permissions ?? (isWithin(usual) ? usual : ceiling);
}

/** A member has a say over itself and those it summoned, and the lead over everyone. */
function requireAuthority(call: Call, name: string, verb: string): void {
  const { actor, app } = call;
  const entry = app.members.roster.find(name);
  if (actor.kind !== 'member' || !entry || app.members.lead?.name === actor.name) return;
  if (![entry.name, entry.summonedBy].map(nameKey).includes(nameKey(actor.name)))
    requirePerson(call, `${verb} ${entry.name}`);
}
