import { split } from 'shlex';
import { splitWindowsCommand } from '../base/windows/command-line.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import type { ClientSettings } from '../protocol/settings.ts';
import type { ScreenView } from '../pty/types.ts';
import type { Adapter } from './adapter.ts';

/** A client that the person has defined in their settings. Without patterns, it must report its state with OSC 7501. */
export function customAdapter(name: string, settings: ClientSettings): Adapter {
  const [idle, working, blocked, emptyBox] = [settings.idle, settings.working, settings.blocked, settings.emptyBox].map(
    (source) => (source ? new RegExp(source, 'm') : undefined),
  );
  const readState: Adapter['readState'] = (screen) => {
    const text = textOf(screen);
    const question = blocked?.exec(text)?.[0];
    if (question !== undefined) return { state: 'blocked', detail: question };
    if (working?.test(text)) return { state: 'working' };
    return idle?.test(text) ? { state: 'idle' } : undefined;
  };
  return {
    name,
    title: name,
    kind: 'program',
    canResume: Boolean(settings.resume),
    launch({ model, effort, permissions, briefingFile, isResuming }) {
      const option = (key: 'model' | 'effort' | 'briefing', value: string | undefined) => {
        if (value && !settings[key])
          throw new CrewError(`The settings do not say how to pass ${name} its ${key}. Add clients.${name}.${key}.`);
        return value ? wordsOf(name, settings[key]).map((word) => word.replaceAll(`{${key}}`, () => value)) : [];
      };
      const level = settings.permissions?.[permissions];
      if (level === undefined && permissions !== 'normal')
        throw new CrewError(
          `The settings do not say how to run ${name} as ${permissions}. Add clients.${name}.permissions.`,
        );
      const briefing = option('briefing', settings.briefing && briefingFile);
      const choices = [...wordsOf(name, level), ...option('model', model), ...option('effort', effort)];
      return { args: [...choices, ...briefing, ...wordsOf(name, isResuming ? settings.resume : '')] };
    },
    readState: idle || working || blocked ? readState : undefined,
    limitOn: settings.limited ? limitMatcher(settings.limited) : undefined,
    isBoxEmpty: emptyBox && (({ lines, cursor }: ScreenView) => emptyBox.test(lines[cursor.y]!.trimEnd())),
    submitKey: settings.submitKey,
    resetCommand: settings.reset,
  };
}

/** The notice runs to the end of its row, where the time of reset may be. */
function limitMatcher(source: string): Adapter['limitOn'] {
  const pattern = new RegExp(`(?:${source}).*`, 'gm');
  return (screen) => {
    const match = [...textOf(screen).matchAll(pattern)].at(-1);
    return match && { text: match[0], before: match.input.slice(0, match.index) };
  };
}

function textOf({ lines }: ScreenView): string {
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .trimEnd();
}

/** A setting's words, split as a shell would, with nothing expanded. */
export function wordsOf(name: string, text = '', kind: 'client' | 'server' = 'client'): string[] {
  try {
    return process.platform === 'win32' ? splitWindowsCommand(text) : split(text);
  } catch (error) {
    throw new CrewError(`A setting of the ${kind} ${name} is malformed: ${messageOf(error)}.`);
  }
}
