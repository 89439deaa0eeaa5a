// The palette, which finds members and actions, and runs typed commands.
import { split } from 'shlex';
import releaseCommand from '../../crew/commands/release.ts';
import renameCommand from '../../crew/commands/rename.ts';
import resetCommand from '../../crew/commands/reset.ts';
import resumeCommand from '../../crew/commands/resume.ts';
import roleCommand from '../../crew/commands/role.ts';
import startCommand from '../../crew/commands/start.ts';
import summonCommand from '../../crew/commands/summon.ts';
import watchdogCommand from '../../crew/commands/watchdog.ts';
import cancelCommand from '../../crew/mail/commands/cancel.ts';
import messageCommand from '../../crew/mail/commands/message.ts';
import resendCommand from '../../crew/mail/commands/resend.ts';
import { ACTION_NAMES, ACTIONS, type ActionName } from '../../protocol/actions.ts';
import { checkRequired, parseArguments } from '../../protocol/parse-command.ts';
import { oneLine } from '../../protocol/text.ts';
import { memberLook } from '../look.ts';
import { bold, dim, plain } from '../surface.ts';
import type { View } from '../view.ts';
import { type Item, openList } from './list.ts';
import { describeSent } from './mail.ts';
import { guardMemberDialog } from './notice.ts';
import { openFindings } from './reports.ts';
import { openPersonas } from './summon.ts';

const SHELL_COMMANDS = {
  summon: summonCommand,
  start: startCommand,
  message: messageCommand,
  release: releaseCommand,
  reset: resetCommand,
  resume: resumeCommand,
  role: roleCommand,
  watchdog: watchdogCommand,
  rename: renameCommand,
  cancel: cancelCommand,
  resend: resendCommand,
};
/** These commands show their result in the dashboard, where the command line would print it. */
const VIEW_COMMANDS: Record<string, [summary: string, run: (view: View, rest: string) => unknown]> = {
  screen: ['Go to a member', goToNamed],
  crew: ['List the members', (view) => openPalette(view, () => {}, true)],
  personas: ['List the personas', openPersonas],
  kb: ['Search notes, records and reports', openFindings],
};
const COMMANDS = new Map([
  ...Object.entries(SHELL_COMMANDS).map(([name, { summary }]): [string, string] => [name, summary]),
  ...Object.entries(VIEW_COMMANDS).map(([name, [summary]]): [string, string] => [name, summary]),
]);
const NEEDS_NO_ARGUMENT = ['start', 'resume', 'crew', 'personas'];
const ALIASES = new Map(Object.entries({ msg: 'message', broadcast: 'message all' }));
const UNLISTED: ActionName[] = ['menuSlot', 'palette', 'closeMenu'];

export function openPalette(view: View, run: (action: ActionName) => void, isMembersOnly = false): void {
  const closeThen = (work: () => unknown) => () => {
    view.close();
    try {
      return work();
    } finally {
      // This comes after the work, which may open a dialog or move the focus. While scrolling, no key reaches a member.
      if (!view.state.scroll) guardMemberDialog(view);
    }
  };
  const fillIn = (text: string): void => list.setQuery(text);
  const list = openList(view, {
    title: isMembersOnly ? 'Members' : 'Palette',
    cols: 80,
    filter: 'a member, an action, or a command such as /msg NAME TEXT',
    empty: 'Nothing matches.',
    items(query) {
      const { snapshot, keymap } = view.state;
      const line = query.replace(/^\/?(\S*)/, (_, word: string) => ALIASES.get(word) ?? word);
      const [word = ''] = line.split(' ');
      const isComplete =
        NEEDS_NO_ARGUMENT.includes(line.trim()) || /\s\S/.test(query) || (query.startsWith('/') && line !== word);
      if (COMMANDS.has(word) && isComplete) {
        const left = [bold('Run '), plain(`/${oneLine(line)}`)];
        return [{ id: 'run', isPinned: true, left, keys: [['enter', 'run', closeThen(() => runLine(view, line))]] }];
      }
      const members = snapshot.members.map((member): Item => {
        const { glyph, word } = memberLook(member);
        const left = [glyph, bold(` ${member.name}`), dim(` ${member.client}`)];
        const go = closeThen(() => view.goTo(member.name));
        return { id: `@${member.name}`, left, right: [word], keys: [['enter', 'go', go]] };
      });
      const actions = ACTION_NAMES.filter((name) => ACTIONS[name].scope === 'menu' && !UNLISTED.includes(name)).map(
        (name): Item => ({
          id: name,
          left: [plain(ACTIONS[name].help)],
          right: [dim(keymap.chord(name))],
          keys: [['enter', 'do', closeThen(() => run(name))]],
        }),
      );
      const commands = [...COMMANDS].map(
        ([name, summary]): Item => ({
          id: `/${name}`,
          keywords: `/${name}`,
          left: [bold(`/${name} `), dim(summary)],
          keys: [['enter', 'fill in', () => fillIn(`/${name} `)]],
        }),
      );
      return isMembersOnly ? members : [...members, ...actions, ...commands];
    },
  });
}

async function runLine(view: View, line: string): Promise<unknown> {
  const [, word = '', rest = ''] = /^(\S+)\s*(.*)$/s.exec(line) ?? [];
  if (Object.hasOwn(VIEW_COMMANDS, word)) return VIEW_COMMANDS[word]![1](view, rest.trim());
  // A message's text is prose: its quotes and dashes are not a shell's.
  const message = word === 'message' && /^(\S+)\s+(.+)$/s.exec(rest);
  const name = word as keyof typeof SHELL_COMMANDS;
  const { params } = SHELL_COMMANDS[name];
  const { args } = parseArguments(name, params, message ? ['--', message[1]!, message[2]!] : split(rest));
  checkRequired(name, params, args);
  const result = await view.during(`Running /${word}`, () => view.host.request(name, args as never));
  if ('slot' in result) view.goTo(result.name);
  if ('failed' in result && result.failed[0]) throw new Error(result.failed[0].reason);
  if ('notes' in result && result.notes?.length) return result.notes.join(' ');
  if ('on' in result) return `The watchdog is ${result.on ? 'on' : 'off'}.`;
  if ('card' in result) return `${result.name} has ${result.role ? `the role ${result.role}` : 'no role'}.`;
  return 'deliveries' in result && result.deliveries.length > 0 ? describeSent(result.deliveries) : `Done: ${line}`;
}

function goToNamed(view: View, name: string): void {
  const member = view.state.snapshot.members.find((known) => known.name.toLowerCase() === name.toLowerCase());
  if (!member) throw new Error(`No member is named "${name}". /crew lists them.`);
  view.goTo(member.name);
}
