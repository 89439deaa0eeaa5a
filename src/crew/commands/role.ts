import { CrewError } from '../../protocol/errors.ts';
import { roleNamed } from '../../protocol/members.ts';
import { requirePerson } from '../call.ts';
import { roleCard, roleRules } from '../roles/cards.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: "Take, give or end a role; with no argument, show or infer one's own",
  topic: 'Members',
  params: {
    role: { type: 'string', positional: true, help: 'coordinator, worker, tester or none' },
    member: { type: 'string', value: 'NAME', help: "Whose role; one's own by default" },
  },
  examples: ['crew role tester --member ada'],
  server: 'running',
  isTool: true,

  run({ role: word, member: named }, call) {
    const { members, roles, mail } = call.app;
    const own = call.actor.kind === 'member' ? call.actor.name : undefined;
    if ((named ?? own) === undefined) throw new CrewError('Say whose role, such as: crew role tester --member ada');
    const { name, role: before } = members.entryOf(named ?? own!);
    const unasked = () => before ?? (name === own ? roles.infer(name) : undefined);
    const role = word === undefined ? unasked() : word.toLowerCase() === 'none' ? undefined : roleNamed(word);
    if (role !== before) {
      if (members.find(name)?.adapter.kind === 'shell') throw new CrewError(`${name} is a shell, which takes no role.`);
      // A role limits its member, so the member may not drop the role without the person.
      const isFree =
        name === own ? !before : own !== undefined && own === roles.coordinator && before !== 'coordinator';
      if (!isFree) requirePerson(call, role ? `make ${name} the ${role}` : `end the role of ${name}`);
      if (name === own) roles.checkOwnChoice(name, role);
      roles.set(name, role);
      if (name !== own) mail.notify(name, roleCard(role));
    }
    return { name, role: role ?? null, card: name === own ? roleCard(role) : '' };
  },

  format: ({ role, card }) => ({ out: `crew: ${role ?? 'no role'}\n${card && `${roleRules(role ?? undefined)}\n`}` }),
});
