// Programs that dialogs run: crew's own task commands, and the person's tools.

import type { MemberInfo } from '../protocol/members.ts';
import type { Args } from '../protocol/operations.ts';
import { lastLine } from '../protocol/text.ts';
import { coverQuestion } from './dialogs/notice.ts';
import type { View } from './view.ts';

/** `$1` is the file and `$2` the line, if there is one. Most editors take `+LINE`, and these few take `FILE:LINE`. */
const EDIT = `editor=\${VISUAL:-\${EDITOR:-vi}}
program=\${editor%% *}
case \${2:+\${program##*/}} in
  code | codium | cursor) exec $editor --goto "$1:$2" ;;
  hx | subl | zed) exec $editor "$1:$2" ;;
  *) exec $editor \${2:+"+$2"} "$1" ;;
esac`;

/** Ctrl+C is the person's own doing. */
const GOOD_ENDS = ['exit code 0', 'killed by SIGINT', 'exit code 130'];

/** The way back from each pane. When the person leaves one open and asks for it again, the later way counts. */
const latest = new Map<string, () => void>();

/** Runs a task command as the person, and returns what it says. */
export function crew(view: View, ...word: string[]): Promise<string> {
  return view.during(`Running crew ${word[0]}`, () => run(view, word));
}

/** The same for a command that is known to take long, which is announced at once. */
export function crewSlowly(view: View, doing: string, ...word: string[]): Promise<string> {
  view.say(`${doing}…`, 'busy');
  return view.during(doing, () => run(view, word));
}

async function run(view: View, word: string[]): Promise<string> {
  return (await view.host.request('command', { word })).out;
}

export function editorCommand(path: string, line?: number): string[] {
  return ['/bin/sh', '-c', EDIT, 'sh', path, ...(line ? [String(line)] : [])];
}

/** Runs a program in a pane of its own, which goes when the program does. `back` is called if the person is still there. */
export async function runInPane(view: View, program: Args<'summon'>, back: () => void): Promise<void> {
  const { name } = program;
  const { host } = view;
  const before = view.state.focus;
  const shown = showPane(view, program);
  host.holdInput(shown.catch(() => {}));
  await shown;
  latest.set(name, back);
  const ended = await host.request('wait', { name, state: 'exited' }).catch(() => undefined);
  const { detail } = ended ?? (await endWithoutView(view, name)) ?? {};
  if (latest.get(name) !== back) return;
  latest.delete(name);
  if (!detail) return;
  const { text } = await host.request('screen', { name });
  if (ended && view.state.focus === name) {
    if (!view.state.dialog) back();
    if (before) view.goTo(before);
    coverQuestion(view);
  }
  await host.request('release', { name });
  // A shell's exit code is that of the person's last command.
  if (program.command && !GOOD_ENDS.includes(detail))
    view.say(`${name} ended with ${detail}. ${lastLine(text.trim())}`, 'bad');
}

/** A view's own wait ends when the view does, and a command's does not. Undefined if the pane has been released. */
function endWithoutView(view: View, name: string): Promise<MemberInfo | undefined> {
  return run(view, ['wait', name, '--state', 'exited', '--json']).then(JSON.parse, () => undefined);
}

async function showPane(view: View, program: Args<'summon'>): Promise<void> {
  const { name } = program;
  if (view.state.snapshot.members.some((member) => member.name === name && member.state !== 'exited'))
    view.say(`${name} was still open.`, 'alert');
  else await view.host.request('summon', program);
  view.close();
  view.goTo(name);
}
