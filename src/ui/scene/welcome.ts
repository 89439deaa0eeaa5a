import type { Rect } from '../../pty/types.ts';
import { runAction } from '../actions.ts';
import { bold, dim, plain, type Span } from '../surface.ts';
import type { View } from '../view.ts';
import type { Surface } from './scene.ts';

/** What an empty crew shows: what crew is, and the keys to begin with. */
export function welcome(view: View, rect: Rect): Surface {
  const { keymap } = view.state;
  const agents = view.host.clients().filter(({ name }) => name !== 'shell');
  const key = (label: string, does: string): Span[] => [bold(label.padEnd(8), 'accent'), plain(` ${does}`)];
  const found =
    agents.length > 0
      ? `Found here: ${agents.map(({ title }) => title).join(', ')}.`
      : 'No agent client is on PATH. Install Claude Code or Codex, or begin with a shell.';
  const lines = [
    [bold('Welcome to crew')],
    [plain('Run coding agents side by side, and see at once which one needs you.')],
    [],
    key(keymap.label('slot') || keymap.chord('summon'), agents.length > 0 ? 'summon your first agent' : 'open a shell'),
    key(keymap.label('prefix'), 'the menu, with every action'),
    key(keymap.chord('leave'), 'leave; members keep running'),
    [],
    [dim(found)],
    [
      dim(
        `No F-keys? ${keymap.label('prefix', 1) || keymap.label('prefix')} opens the menu, then ${keymap.label('summon')} summons.`,
      ),
    ],
  ];
  return { id: 'notice', rect, drawing: { view: 'notice', lines }, click: () => runAction(view, 'summon') };
}
