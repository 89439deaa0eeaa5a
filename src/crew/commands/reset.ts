import { CrewError } from '../../protocol/errors.ts';
import { deliveryOf } from '../../protocol/messages.ts';
import { member } from '../../protocol/params.ts';
import { requireAuthority } from '../call.ts';
import { delivered } from '../mail/commands/shared.ts';
import { serverCommand } from '../server-command.ts';

export default serverCommand({
  summary: "Clear a member's conversation and ask it to recall where it was",
  topic: 'Members',
  params: { name: member },
  server: 'running',

  run({ name }, call) {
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
    const command = { ...ends, text: resetCommand, isCommand: true } as const;
    return { deliveries: app.mail.send([command, { ...ends, text }]).map(deliveryOf) };
  },

  format: delivered,
});
