// What `crew office install` and `crew office uninstall` share.
import type { LocalCall } from '../../../project/local-command.ts';
import type { ArgsOf } from '../../../protocol/command.ts';
import { CrewError, messageOf } from '../../../protocol/errors.ts';
import { plainText } from '../../../protocol/text.ts';
import {
  type addHooks,
  type Change,
  difference,
  OFFICE_HOOKS,
  personalClaudeSettings,
  projectClaudeSettings,
} from '../../claude-settings.ts';

export const officeParams = {
  global: { type: 'boolean', help: "Your own settings, for every project, rather than this project's" },
  dryRun: { type: 'boolean', help: 'Only show the change' },
} as const;

export function changeSettings(apply: typeof addHooks, words: Record<'done' | 'planned' | 'unchanged', string>) {
  return ({ global, dryRun = false }: ArgsOf<typeof officeParams>, { project }: LocalCall) => {
    const file = global ? personalClaudeSettings(process.env) : projectClaudeSettings(project);
    let change: Change | undefined;
    try {
      change = apply(OFFICE_HOOKS, file, dryRun);
    } catch (error) {
      throw new CrewError(`Left ${file.label} alone, because ${messageOf(error)}.`);
    }
    const diff = change ? patchOf(file.label, change) : '';
    const value = { file: file.path, changed: Boolean(change) && !dryRun, diff };
    if (!change) return { value, note: `${words.unchanged} ${file.label}.` };
    if (dryRun) return { value, out: plainText(diff), note: `${words.planned} ${file.label}.` };
    return { value, out: plainText(`${words.done} ${file.label}.\n`) };
  };
}

/** The change as one hunk of a unified diff. */
function patchOf(label: string, { before, after }: Change): string {
  const linesOf = (text = '') => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  const { start, before: removed, after: added } = difference(linesOf(before), linesOf(after));
  const range = ({ length }: string[]) => `${start + Math.min(1, length)},${length}`;
  const marked = (mark: string, lines: string[]) => lines.map((line) => mark + line.replace(/\n$/, ''));
  return [
    `--- ${before === undefined ? '/dev/null' : label}`,
    `+++ ${after === undefined ? '/dev/null' : label}`,
    `@@ -${range(removed)} +${range(added)} @@`,
    ...marked('-', removed),
    ...marked('+', added),
    '',
  ].join('\n');
}
