// New text for a record: what is piped in, or else what the person makes of `text` in their editor.
import { fstatSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { readText, toText } from '../../base/files.ts';
import { runProgram } from '../../base/run-program.ts';
import { readStdin } from '../../base/stdio.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { LIMITS } from '../../protocol/limits.ts';

export function editText(name: string, text: string, check?: (text: string) => void): string {
  const piped = fstatSync(0).isCharacterDevice() ? '' : readStdin(LIMITS.textFileBytes);
  if (piped.trim()) {
    const revised = toText(Buffer.from(piped), 'Standard input');
    check?.(revised);
    return revised;
  }
  const editor = process.env.VISUAL || process.env.EDITOR || (process.stdin.isTTY ? 'vi' : '');
  if (!editor) throw new CrewError('There is no terminal for an editor. Pipe the text in, or set EDITOR.');
  const dir = mkdtempSync(join(tmpdir(), 'crew-edit-'));
  const draft = join(dir, basename(name));
  writeFileSync(draft, text);
  // EDITOR is a shell command by convention, as git takes it. The path stays an argument.
  const { status } = runProgram('/bin/sh', ['-c', `${editor} "$1"`, editor, draft], { stdio: 'inherit' });
  try {
    if (status !== 0)
      throw new CrewError(
        `The editor (${editor}) failed, so nothing was changed. Set VISUAL or EDITOR to one that works.`,
      );
    const revised = readText(draft) ?? '';
    check?.(revised);
    rmSync(dir, { recursive: true });
    return revised;
  } catch (error) {
    throw new CrewError(`${messageOf(error)} Your text is in ${draft}.`);
  }
}
