import { CrewError } from '../../protocol/errors.ts';
import { member } from '../../protocol/params.ts';
import { serverCommand } from '../server-command.ts';
import { requireReadable } from './shared/members.ts';

export default serverCommand({
  summary: "Print a member's screen as plain text",
  topic: 'Members',
  params: {
    name: member,
    lines: { type: 'number', short: 'n', value: 'LINES', help: 'The last lines, from history if need be' },
    all: { type: 'boolean', notForTools: true, help: 'Include all history' },
    output: { type: 'string', short: 'o', value: 'FILE', notForTools: true, help: 'Write to a file' },
    noTrim: { type: 'boolean', notForTools: true, help: 'Keep trailing spaces and blank lines' },
  },
  examples: ['crew screen flint -n 20', 'crew screen web --all -o web.log'],
  server: 'stored',
  isRepeatable: true,
  isTool: true,

  async run(args, call) {
    const { members, lastScreens } = call.app;
    if (args.lines !== undefined && !Number.isInteger(args.lines))
      throw new CrewError('-n takes a whole number of lines.');
    const entry = members.entryOf(args.name);
    requireReadable(call, entry);
    const pane = members.find(entry.name)?.pane;
    await pane?.look();
    let lines = tidy(pane?.view.lines ?? lastScreens.of(entry.name), args.noTrim);
    // History has its wrapped lines joined.
    if (pane && (args.all || (args.lines ?? 0) > lines.length)) {
      const history = (await pane.history()).chunks.map(({ text }) => text).join('');
      lines = tidy(history.split('\n').slice(0, -1), args.noTrim);
    }
    const last = lines.slice(Math.max(0, lines.length - (args.lines ?? lines.length)));
    return { name: entry.name, text: last.map((line) => `${line}\n`).join('') };
  },

  format: ({ text }, { output }) => ({ out: text, file: output === '-' ? undefined : output }),
});

function tidy(lines: string[], noTrim: boolean | undefined): string[] {
  if (noTrim) return lines;
  const trimmed = lines.map((line) => line.trimEnd());
  return trimmed.slice(0, trimmed.findLastIndex(Boolean) + 1);
}
