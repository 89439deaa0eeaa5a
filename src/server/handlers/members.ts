import { membersElsewhere } from '../../attention/neighbours/stations.ts';
import { describeExternal } from '../../crew/externals.ts';
import { roleCard } from '../../crew/roles/cards.ts';
import { CrewError } from '../../protocol/errors.ts';
import { roleNamed } from '../../protocol/members.ts';
import { deliveryOf } from '../../protocol/messages.ts';
import { type Call, type Handlers, requireAuthority, requirePerson } from '../call.ts';
import { describeMember } from '../snapshot.ts';

export const memberHandlers = {
  list: async ({ all }, { app }) => [
    ...app.members.all.map((member) => describeMember(app, member)),
    ...app.externals.live.map(describeExternal),
    ...(all ? await membersElsewhere(app) : []),
  ],

  async release({ name }, call) {
    if (call.app.externals.find(name)) {
      requireLead(call, `release ${name}`);
      return call.run('deregister', { name });
    }
    const entry = call.app.members.entryOf(name);
    requireAuthority(call, name, 'release');
    await call.app.members.release([entry]);
    return { name: entry.name };
  },

  async clear(_, call) {
    const { members, externals } = call.app;
    requireNoMember(call, 'release every member');
    const { entries } = members.roster;
    const outside = externals.all;
    externals.remove(outside);
    await members.release(entries, true);
    if (members.roster.entries.length + externals.all.length > 0 || !members.isEmpty) {
      throw new CrewError(
        'Members joined or left meanwhile, so the crew may not be empty. Run crew clear again.',
        'failed',
      );
    }
    return { released: [...entries, ...outside].map(({ name }) => name) };
  },

  reset({ name }, call) {
    const { app, actor } = call;
    const member = app.members.get(name);
    const { resetCommand } = member.adapter;
    if (!resetCommand)
      throw new CrewError(`crew knows no command that resets ${member.name}. Release it and summon it again.`);
    if (member.state === 'exited') throw new CrewError(`${member.name} has exited. Summon it again instead.`, 'failed');
    requireAuthority(call, name, 'reset');
    const { transcript } = member.entry;
    const sources = `the files, the mission and your inbox${transcript ? `, and the end of your last session in ${transcript}` : ''}`;
    const text = `Your conversation was reset. Recall where you were from ${sources}. Say it in a few lines, then wait.`;
    const ends = { from: actor.name, to: member.name };
    return {
      deliveries: app.mail
        .send([
          { ...ends, text: resetCommand, isCommand: true },
          { ...ends, text },
        ])
        .map(deliveryOf),
    };
  },

  role({ role: word, member: named }, call) {
    const { members, roles, mail } = call.app;
    const own = call.actor.kind === 'member' ? call.actor.name : undefined;
    if ((named ?? own) === undefined) throw new CrewError('Say whose role, such as: crew role tester --member ada');
    const { name, role: before } = members.entryOf(named ?? own!);
    const unasked = () => before ?? (name === own ? roles.infer(name) : undefined);
    const role = word === undefined ? unasked() : word.toLowerCase() === 'none' ? undefined : roleNamed(word);
    if (role !== before) {
      if (members.find(name)?.adapter.kind === 'shell') throw new CrewError(`${name} is a shell, which takes no role.`);
      // A role limits its holder, who therefore cannot simply drop it.
      const isFree =
        name === own ? !before : own !== undefined && own === roles.coordinator && before !== 'coordinator';
      if (!isFree) requirePerson(call, role ? `make ${name} the ${role}` : `end the role of ${name}`);
      if (name === own) roles.checkOwnChoice(name, role);
      roles.set(name, role);
      if (name !== own) mail.notify(name, roleCard(role));
    }
    return { name, role: role ?? null, card: name === own ? roleCard(role) : '' };
  },

  watchdog({ action = 'status' }, call) {
    const { watchdog, settings } = call.app;
    if (action !== 'status') {
      requireLead(call, `turn the watchdog ${action}`);
      watchdog.turn(action === 'on');
    }
    return { on: watchdog.isOn, ...settings.current.watchdog };
  },

  rename({ name }, call) {
    requireNoMember(call, `rename the crew to ${name}`);
    call.app.register(name);
    return { name };
  },

  async stop(_, call) {
    requireNoMember(call, 'stop the whole crew');
    const stopped = call.app.members.all.map(({ name }) => name);
    await call.app.stop();
    return { stopped };
  },
} satisfies Partial<Handlers>;

function requireLead(call: Call, what: string): void {
  if (call.actor.name !== call.app.members.lead?.name) requireNoMember(call, what);
}

function requireNoMember(call: Call, what: string): void {
  if (call.actor.kind === 'member') requirePerson(call, what);
}
