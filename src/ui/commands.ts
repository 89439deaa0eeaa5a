// Programs that dialogs run: crew's own task commands, and the person's tools.

import type { Args, CommandName, Result } from '../catalog/types.ts';
import { lastLine } from '../protocol/text.ts';
import { guardMemberDialog } from './dialogs/notice.ts';
import type { View } from './view.ts';

/** `$1` is the file and `$2` the line, if there is one. Most editors take `+LINE`, and these few take `FILE:LINE`. */
const EDIT = `editor=\${VISUAL:-\${EDITOR:-vi}}
program=\${editor%% *}
case \${2:+\${program##*/}} in
  code | codium | cursor) exec $editor --goto "$1:$2" ;;
  hx | subl | zed) exec $editor "$1:$2" ;;
  *) exec $editor \${2:+"+$2"} "$1" ;;
esac`;

/** 130 means that the person pressed Ctrl+C, which is no failure. */
const GOOD_EXIT_CODES = [0, 130];

/** The `back` callback for each pane, by name. If the person asks again for a pane that is still open, the later one counts. */
const backByPane = new Map<string, () => void>();

/** Runs a command as the person, and names it in the bottom line if it takes long. Throws when the command fails. */
export async function runCommand<Name extends CommandName>(
  view: View,
  name: Name,
  args: Args<Name>,
  doing = `Running crew ${name}`,
): Promise<{ value: Result<Name>; text: string }> {
  const outcome = await view.during(doing, (onProgress) => view.host.perform(name, args, { onProgress }));
  const { value, out = '', note, exitCode } = outcome;
  const text = out.toString().trimEnd();
  if (exitCode) throw new Error(note || text);
  return { value: value!, text };
}

/** Runs a command and returns only its text. If `doing` is given, the bottom line shows it at once. */
export async function runForText<Name extends CommandName>(
  view: View,
  name: Name,
  args: Args<Name>,
  doing?: string,
): Promise<string> {
  if (doing) view.say(`${doing}…`, 'busy');
  return (await runCommand(view, name, args, doing)).text;
}

export function editorCommand(path: string, line?: number): string[] {
  return ['/bin/sh', '-c', EDIT, 'sh', path, ...(line ? [String(line)] : [])];
}

/**
 * Runs a program in a pane of its own, and releases the pane when the program ends. Calls `back` if the pane still had
 * the focus.
 */
export async function runInPane(view: View, program: Args<'summon'>, back: () => void): Promise<void> {
  const { name } = program;
  const { host } = view;
  const before = view.state.focus;
  const shown = showPane(view, program);
  host.holdInput(shown.catch(() => {}));
  await shown;
  backByPane.set(name, back);
  const waiting = host.perform('wait', { name, state: 'exited' }, { outlastsView: true });
  // The wait fails if the pane is released meanwhile.
  const { detail, exitCode = 0 } = (await waiting.catch(() => undefined))?.value ?? {};
  if (backByPane.get(name) !== back) return;
  backByPane.delete(name);
  if (!detail) return;
  const { text } = await host.request('screen', { name });
  if (!view.signal.aborted && view.state.focus === name) {
    if (!view.state.dialog) back();
    if (before) view.goTo(before);
    guardMemberDialog(view);
  }
  await host.request('release', { name });
  // A shell's exit code is that of the person's last command.
  if (program.command && !GOOD_EXIT_CODES.includes(exitCode ?? 0))
    view.say(`${name} ended with ${detail}. ${lastLine(text.trim())}`, 'bad');
}

async function showPane(view: View, program: Args<'summon'>): Promise<void> {
  const { name } = program;
  if (view.state.snapshot.members.some((member) => member.name === name && member.state !== 'exited'))
    view.say(`${name} was still open.`, 'alert');
  else await view.host.request('summon', program);
  view.showMember(name);
}
