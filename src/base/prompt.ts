// Questions to the person on a command's terminal.
import { CrewError } from '../protocol/errors.ts';
import { plainText } from '../protocol/text.ts';
import { clearProgress, drawProgress } from './progress.ts';
import { hasTerminal } from './stdio.ts';

/** Shows what is at stake, and asks unless `--yes` has answered. Throws on no. */
export async function confirm(question: string, yes: boolean | undefined, details = ''): Promise<void> {
  if (yes) return;
  if (!hasTerminal()) throw new CrewError(`${details}${question} There is no terminal to ask on: add --yes.`);
  if (!/^y(es)?$/i.test(await prompt(details, `${question} [y/N] `)))
    throw new CrewError('Nothing was changed.', 'failed');
  drawProgress();
}

/** An offer that Enter accepts. */
export async function agrees(question: string): Promise<boolean> {
  return /^(y|yes|)$/i.test(await prompt('', `${question} [Y/n] `));
}

export async function prompt(details: string, question: string): Promise<string> {
  clearProgress(question);
  process.stderr.write(plainText(details));
  const lines = process
    .getBuiltinModule('node:readline/promises')
    .createInterface({ input: process.stdin, output: process.stderr });
  const answer = await lines.question(plainText(question)).finally(() => lines.close());
  clearProgress();
  return answer.trim();
}
