import { oneLine } from '../../protocol/text.ts';
import type { Rect } from '../../pty/types.ts';
import { bold, dim, plain, type Span } from '../surface.ts';
import type { View } from '../view.ts';
import type { Surface } from './scene.ts';

/** What stands in for a pane: what crew is and the keys to begin with, or how to go on from here. */
export function welcome(view: View, rect: Rect): Surface {
  return { id: 'notice', rect, drawing: { view: 'notice', lines: linesFor(view) } };
}

function linesFor(view: View): Span[][] {
  const { keymap, snapshot, focus, hasLostFocus } = view.state;
  if (hasLostFocus) return [[bold(`${focus} was released`)], [], key(keymap.labels('slot'), 'choose another member')];
  if (snapshot.stopped.length > 0) return afterStop(view);
  return snapshot.tasks.length > 0 ? withTasks(view) : firstRun(view);
}

function afterStop({ state: { keymap, snapshot } }: View): Span[][] {
  const names = oneLine(snapshot.stopped.map(({ name }) => name).join(', '), 200);
  return [
    [bold('Welcome back')],
    [plain(`${names} ran here until crew was stopped or the machine went down.`)],
    [],
    key(keymap.chord('resume'), 'resume all, each in its own conversation'),
    key(keymap.labels('slot'), 'resume one, or summon into an empty slot'),
    key(keymap.chord('summon'), 'summon someone new'),
  ];
}

function withTasks({ state: { keymap } }: View): Span[][] {
  return [
    [bold('Nobody is at work')],
    [plain('You approve each spec and each merge.')],
    [plain('Everything between runs by itself.')],
    [],
    key(keymap.chord('needs'), 'read what waits for you, and decide'),
    key(keymap.chord('board'), 'the board, with every task'),
    key(keymap.chord('summon'), 'summon an agent'),
    key(keymap.chord('leave'), 'leave'),
  ];
}

function firstRun({ state: { keymap }, host }: View): Span[][] {
  const agents = host.agentClients();
  const found =
    agents.length > 0
      ? `Found here: ${agents.map(({ title }) => title).join(', ')}.`
      : 'No agent client is on PATH. Begin with a shell; crew doctor lists those that you can install.';
  return [
    [bold('Welcome to crew')],
    [plain('Run coding agents side by side,')],
    [plain('and see at once which one needs you.')],
    [],
    key(keymap.label('slot') || keymap.chord('summon'), agents.length > 0 ? 'summon your first agent' : 'open a shell'),
    key(keymap.label('prefix'), 'the menu, with every action'),
    ...(keymap.label('prefix', 1) ? [key(keymap.label('prefix', 1), 'the same, without F-keys')] : []),
    key(keymap.chord('leave'), 'leave; members keep running'),
    [],
    [dim(found)],
    [dim('To watch scripted agents, run crew demo.')],
    [dim('To set up tasks here, run crew init.')],
  ];
}

function key(label: string, does: string): Span[] {
  return [bold(label.padEnd(8), 'accent'), plain(` ${does}`)];
}
