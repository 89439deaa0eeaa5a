import { win32 } from 'node:path';
import { CrewError } from '../../protocol/errors.ts';
import { splitWindowsCommand } from './command-line.ts';

/** The lines that npm's cmd-shim writes around the one that starts the program. */
const SHIM_LINE =
  /^(@ECHO off|GOTO start|:find_dp0|SET dp0=%~dp0|EXIT \/b|:start|SETLOCAL|CALL :find_dp0|IF EXIST "%dp0%\\[\w.]+" \(|SET "_prog=[^"]+"|\) ELSE \(|SET PATHEXT=%PATHEXT:;\.JS;=;%|\)|)$/i;
const INTERPRETED =
  /^endLocal & goto #_undefined_# 2>NUL \|\| title %COMSPEC% & (?:set PATHEXT=%PATHEXT:;\.JS;=;% & )?"%_prog%"(.*) "%dp0%\\([^"]+)" +%\*$/i;
const NATIVE = /^"%dp0%\\([^"]+\.(?:exe|com))" +%\*$/i;

/** Just enough of a file system, so that this can be tested anywhere. */
interface Files {
  exists(path: string): boolean;
  read(path: string): string;
}

/** The words that start a program without cmd.exe, which would expand and split a message given as an argument. */
export function resolveWindowsProgram(name: string, path: string, cwd: string, files: Files): string[] | undefined {
  const file = findOnPath(name, path, cwd, files);
  if (!file) return undefined;
  const refuse = (what: string) =>
    new CrewError(`${file} is ${what}. In the settings, name the program itself, or its interpreter and script.`);
  if (/^cmd\.exe$/i.test(win32.basename(file))) throw refuse('a shell');
  if (/\.(exe|com)$/i.test(file)) return [file];
  if (!/\.cmd$/i.test(file)) throw refuse('a script');

  const lines = files
    .read(file)
    .split(/\r?\n/)
    .map((line) => line.trim());
  const [start = '', ...others] = lines.filter((line) => !SHIM_LINE.test(line));
  const dir = win32.dirname(file);
  const native = NATIVE.exec(start)?.[1];
  const [, options = '', script] = INTERPRETED.exec(start) ?? [];
  const interpreter = lines.map((line) => /^SET "_prog=([\w.]+)"$/i.exec(line)?.[1]).find(Boolean);
  if (others.length === 0 && native) return [win32.resolve(dir, native)];
  if (others.length > 0 || !script || !interpreter) throw refuse('not a launcher as npm writes it');
  // As the launcher does, prefer an interpreter that is installed beside it.
  const program = findOnPath(`${interpreter}.exe`, `${dir};${path}`, cwd, files);
  return program ? [program, ...splitWindowsCommand(options), win32.resolve(dir, script)] : undefined;
}

function findOnPath(name: string, path: string, cwd: string, files: Files): string | undefined {
  const dirs = /[\\/]/.test(name) ? [''] : path.split(';').filter(Boolean);
  const endings = ['.exe', '.com', '.cmd', '.bat', '.ps1', ''];
  return dirs.flatMap((dir) => endings.map((ending) => win32.resolve(cwd, dir, name + ending))).find(files.exists);
}
