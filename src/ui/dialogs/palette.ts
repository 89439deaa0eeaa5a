import { split } from 'shlex';
import { ACTION_NAMES, ACTIONS, type ActionName } from '../../protocol/actions.ts';
import { OPERATIONS, type ServerOperation } from '../../protocol/operations.ts';
import { checkRequired, parseCommand } from '../../protocol/parse-command.ts';
import { oneLine } from '../../protocol/text.ts';
import { memberLook } from '../look.ts';
import { bold, dim, plain } from '../surface.ts';
import type { View } from '../view.ts';
import { type Item, ListDialog } from './list.ts';
import { describeSent } from './mail.ts';

const COMMANDS = ['summon', 'start', 'message', 'release', 'reset', 'cancel', 'resend'] as const;
const ALIASES = new Map(Object.entries({ msg: 'message', broadcast: 'message all' }));
const UNLISTED: ActionName[] = ['menuSlot', 'palette', 'closeMenu'];

export function openPalette(view: View, run: (action: ActionName) => void): void {
  const closeThen = (work: () => unknown) => () => {
    view.close();
    return work();
  };
  const list: ListDialog = new ListDialog(view, {
    title: 'Palette',
    cols: 80,
    filter: 'a member, an action, or a command such as /msg NAME TEXT',
    empty: 'Nothing matches.',
    items(query) {
      const { snapshot, keymap } = view.state;
      const line = query.replace(/^\/?(\S*)/, (_, word: string) => ALIASES.get(word) ?? word);
      if (COMMANDS.some((name) => line.startsWith(`${name} `)) && (query.startsWith('/') || /\s\S/.test(query))) {
        const left = [bold('Run '), plain(`crew ${oneLine(line)}`)];
        return [{ id: 'run', isPinned: true, left, keys: [['enter', 'run', closeThen(() => runLine(view, line))]] }];
      }
      const members = snapshot.members.map((member): Item => {
        const { glyph, word } = memberLook(member);
        const left = [glyph, bold(` ${member.name}`), dim(` ${member.client}`)];
        return {
          id: `@${member.name}`,
          left,
          right: [word],
          keys: [['enter', 'go', closeThen(() => view.goTo(member.name))]],
        };
      });
      const actions = ACTION_NAMES.filter((name) => ACTIONS[name].scope === 'menu' && !UNLISTED.includes(name)).map(
        (name): Item => ({
          id: name,
          left: [plain(ACTIONS[name].help)],
          right: [dim(keymap.chord(name))],
          keys: [['enter', 'do', closeThen(() => run(name))]],
        }),
      );
      const commands = COMMANDS.map(
        (name): Item => ({
          id: `/${name}`,
          keywords: `/${name}`,
          left: [bold(`/${name} `), dim(OPERATIONS[name].summary)],
          keys: [['enter', 'fill in', () => list.setQuery(`/${name} `)]],
        }),
      );
      return [...members, ...actions, ...commands];
    },
  });
  view.open(list);
}

async function runLine(view: View, line: string): Promise<string> {
  // A message's text is prose: its quotes and dashes are not a shell's.
  const message = /^message\s+(\S+)\s+(.+)$/s.exec(line);
  const command = parseCommand(message ? ['message', '--', message[1]!, message[2]!] : split(line));
  checkRequired(command);
  const result = await view.host.request(
    command.op as ServerOperation & (typeof COMMANDS)[number],
    command.args as never,
  );
  if ('slot' in result) view.goTo(result.name);
  return 'deliveries' in result && result.deliveries.length > 0 ? describeSent(result.deliveries) : `Done: ${line}`;
}
