import type { Command } from '../../protocol/command.ts';
import { Help } from '../help.ts';

export default {
  summary: 'List every command, with what it does',
  topic: 'Setup',
  params: {},
  perform: async (_, { commands }) => ({ out: new Help(await commands!()).forAll() }),
} satisfies Command;
