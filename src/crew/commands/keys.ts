import { CrewError } from '../../protocol/errors.ts';
import { normalizeKey } from '../../protocol/key-names.ts';
import { member } from '../../protocol/params.ts';
import { keyNamed } from '../../pty/keys.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: 'Type into a member: key names, or else text',
  topic: 'Members',
  params: {
    name: member,
    key: { type: 'list', positional: true, required: true, help: 'Such as Enter, ctrl+c or text' },
  },
  examples: ['crew keys sh "git status" Enter'],
  server: 'running',
  personOnly: true,

  async run({ name, key: words }, { app }) {
    const member = app.members.get(name);
    if (member.state === 'exited')
      throw new CrewError(`${member.name} has exited. crew resume ${member.name} brings it back.`, 'failed');
    for (const word of words) {
      const key = normalizeKey(word);
      const typing = key && [...word].length > 1 ? keyNamed(key) : ({ type: 'text', text: word } as const);
      await app.sleep.type(app.members.get(name), typing);
    }
    return { name: member.name };
  },
});
