/** Where a key works: anywhere, after the prefix, while scrolling, or in a diff. */
export type Scope = 'direct' | 'menu' | 'scroll' | 'diff';

export interface Action {
  scope: Scope;
  keys: string[];
  help: string;
  /** Its label in the prefix menu. */
  short?: string;
}

const direct = (keys: string[], help: string): Action => ({ scope: 'direct', keys, help });
const menu = (key: string, short: string, help: string): Action => ({ scope: 'menu', keys: [key], short, help });
const scroll = (keys: string[], help: string): Action => ({ scope: 'scroll', keys, help });
const diff = (keys: string[], help: string): Action => ({ scope: 'diff', keys, help });
const nine = (prefix: string) => Array.from({ length: 9 }, (_, index) => `${prefix}${index + 1}`);

/** Everything that a key can do, with its default keys. An action with nine keys has one for each slot. */
export const ACTIONS = {
  slot: direct(nine('f'), 'Go to that member, or summon into an empty slot'),
  releaseSlot: direct(nine('shift+f'), 'Release that member'),
  previous: direct(['f10'], 'Previous member'),
  next: direct(['f11'], 'Next member'),
  prefix: direct(['f12', 'ctrl+\\'], 'Open the menu; twice sends the key itself'),

  menuSlot: { scope: 'menu', keys: nine(''), short: 'member', help: 'Go to that member, or summon into an empty slot' },
  menuPrevious: menu('up', 'previous', 'Previous member'),
  menuNext: menu('down', 'next', 'Next member'),
  summon: menu('a', 'summon', 'Summon a member'),
  release: menu('x', 'release', 'Release this member'),
  restart: menu('r', 'restart', 'Restart this member after it has exited'),
  sleep: menu('z', 'sleep', 'Put this member to sleep, until a key or a message wakes it'),
  resume: menu('R', 'resume all', 'Bring back every stopped member'),
  message: menu('m', 'message', 'Write a message'),
  log: menu('l', 'message log', 'Show the message log'),
  mute: menu('p', 'mute mail', 'Mute messages for a minute'),
  needs: menu('i', 'Needs you', 'Show what needs you'),
  nextNeed: menu('n', 'next need', 'Go to the next member who needs you'),
  crews: menu('tab', 'crews', "Switch to another of this machine's crews"),
  digest: menu('d', 'digest', 'Show what happened while you were away'),
  board: menu('b', 'board', 'Show the tasks and assignments'),
  plan: menu('P', 'plan', 'Show the plans and their open questions'),
  land: menu('L', 'land work', "Take this member's work through the gate and a review, to a merge card"),
  events: menu('e', 'events', 'Show what has happened'),
  office: menu('t', 'Office', 'Show the Office: the members in their rooms, and the stages'),
  cost: menu('$', 'cost', 'Show tokens by member'),
  watchdog: menu('w', 'watchdog', 'Toggle the watchdog, which nudges an idle lead'),
  mission: menu('c', 'mission', 'Toggle Mission panel'),
  grid: menu('g', 'grid', 'Toggle the grid of members'),
  fullScreen: menu('enter', 'full screen', 'Toggle full screen'),
  sidebar: menu('s', 'sidebar', 'Toggle the sidebar'),
  scroll: menu('[', 'scroll, copy', 'Scroll, search and copy'),
  paste: menu(']', 'paste', 'Paste what was last copied'),
  palette: menu('/', 'palette', 'Find a member or an action, or run a command'),
  settings: menu('o', 'settings', 'Change settings and keys'),
  interrupt: menu('!', 'interrupt all', 'Interrupt every working agent'),
  help: menu('?', 'help', 'Show all keys'),
  leave: menu('q', 'leave', 'Leave; members keep running'),
  closeMenu: menu('escape', 'close', 'Close the menu'),

  lineUp: scroll(['up', 'k'], 'Up'),
  lineDown: scroll(['down', 'j'], 'Down'),
  left: scroll(['left', 'h'], 'Left'),
  right: scroll(['right', 'l'], 'Right'),
  nextWord: scroll(['w'], 'Next word'),
  previousWord: scroll(['b'], 'Previous word'),
  lineStart: scroll(['0', 'home'], 'Start of the line'),
  lineEnd: scroll(['$', 'end'], 'End of the line'),
  pageUp: scroll(['pageup', 'ctrl+b'], 'A page up'),
  pageDown: scroll(['pagedown', 'ctrl+f'], 'A page down'),
  halfPageUp: scroll(['ctrl+u'], 'Half a page up'),
  halfPageDown: scroll(['ctrl+d'], 'Half a page down'),
  oldest: scroll(['g'], 'The oldest line'),
  newest: scroll(['G'], 'The newest line'),
  search: scroll(['/', '?'], 'Search, from here upwards'),
  nextMatch: scroll(['n'], 'The match above'),
  previousMatch: scroll(['N'], 'The match below'),
  select: scroll(['v', 'space'], 'Begin or drop a selection'),
  selectLines: scroll(['V'], 'Select whole lines'),
  copy: scroll(['y', 'enter'], 'Copy the selection or the line, and return'),
  endScroll: scroll(['q', 'escape', 'ctrl+c'], 'Return to the live screen'),

  diffDown: diff(['j', 'down'], 'Down'),
  diffUp: diff(['k', 'up'], 'Up'),
  diffPageDown: diff(['space', 'pagedown', 'ctrl+f'], 'A page down'),
  diffPageUp: diff(['b', 'pageup', 'ctrl+b'], 'A page up'),
  diffHalfPageDown: diff(['ctrl+d'], 'Half a page down'),
  diffHalfPageUp: diff(['ctrl+u'], 'Half a page up'),
  diffBeginning: diff(['g', 'home'], 'The beginning'),
  diffEnd: diff(['G', 'end'], 'The end'),
  diffNextFile: diff([']', 'tab'], 'Next file'),
  diffPreviousFile: diff(['[', 'shift+tab'], 'Previous file'),
  diffNextHunk: diff(['}', 'right'], 'Next hunk'),
  diffPreviousHunk: diff(['{', 'left'], 'Previous hunk'),
  diffFiles: diff(['f'], 'Find a file'),
  diffSearch: diff(['/'], 'Search'),
  diffNextMatch: diff(['n'], 'Next match'),
  diffPreviousMatch: diff(['N'], 'Previous match'),
  diffComment: diff(['c', 'enter'], 'Write or edit a comment'),
  diffDeleteComment: diff(['x'], 'Delete the comment'),
  diffComments: diff(['C'], 'List the comments'),
  diffSendBack: diff(['s'], 'Send back, with the comments'),
  diffWhole: diff(['w'], 'The whole diff, or what is new'),
  diffMoreContext: diff(['+', '='], 'More context'),
  diffLessContext: diff(['-'], 'Less context'),
  diffEditor: diff(['e'], 'Your editor, at this line'),
  diffDifftool: diff(['t'], 'Your difftool, on this file'),
  diffDifftoolAll: diff(['T'], 'Your difftool, on every file'),
  diffShell: diff(['!'], 'A shell in the worktree'),
  diffHelp: diff(['?'], 'These keys'),
  diffBack: diff(['escape', 'q', 'ctrl+c'], 'End the search, or back to the card'),
} satisfies Record<string, Action>;

export type ActionName = keyof typeof ACTIONS;
export type DiffAction = Extract<ActionName, `diff${string}`>;
export type Bindings = Partial<Record<ActionName, string[]>>;

export const ACTION_NAMES = Object.keys(ACTIONS) as ActionName[];

export function hasKeyForEachSlot(name: ActionName): boolean {
  return ACTIONS[name].keys.length === 9;
}
