import { CrewError } from '../../protocol/errors.ts';
import { member } from '../../protocol/params.ts';
import type { Member } from '../member.ts';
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
  server: 'running',
  isRepeatable: true,
  isTool: true,

  run(args, call) {
    const member = call.app.members.get(args.name);
    requireReadable(call, member);
    return { name: member.name, text: screenText(member, args) };
  },

  format: ({ text }, { output }) => ({ out: text, file: output === '-' ? undefined : output }),
});

type Options = { lines?: number; all?: boolean; noTrim?: boolean };

/** The screen row for row. History has its wrapped lines joined. */
function screenText({ pane: { screen } }: Member, { lines: count, all, noTrim }: Options): string {
  if (count !== undefined && !Number.isInteger(count)) throw new CrewError('-n takes a whole number of lines.');
  const tidy = (lines: string[]) => {
    if (noTrim) return lines;
    const trimmed = lines.map((line) => line.trimEnd());
    return trimmed.slice(0, trimmed.findLastIndex(Boolean) + 1);
  };
  let lines = tidy(screen.view().lines);
  if (all || (count ?? 0) > lines.length) {
    const history = screen.snapshot().map(({ text }) => text);
    lines = tidy(history.join('').split('\n').slice(0, -1));
  }
  const last = lines.slice(Math.max(0, lines.length - (count ?? lines.length)));
  return last.map((line) => `${line}\n`).join('');
}
