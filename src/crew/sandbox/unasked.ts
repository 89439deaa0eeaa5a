// Which commands a member runs without asking where not all of them are confined, as in the person's own checkout.
import { existsSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { commandsIn, unquote } from '../../base/shell-syntax.ts';
import type { ToolCall } from '../../clients/hooks/tool-calls.ts';
import { isReader, plainCommandsOf } from '../../clients/reading-commands.ts';
import { CREW_COMMANDS } from '../../clients/unasked-commands.ts';
import { locateInProject } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import type { Member } from '../member.ts';

/** The usual ways to run a project's own checks. They run its code, so they are unasked only in a sandbox. */
const CHECKS = [
  ...['npm', 'pnpm', 'yarn'].flatMap((tool) =>
    ['test', 'run test', 'run lint', 'run typecheck'].map((script) => `${tool} ${script}`),
  ),
  ...['node --test', 'pytest', 'python -m pytest', 'python3 -m pytest', 'go test', 'go vet', 'make test', 'make check'],
  ...['cargo test', 'cargo check', 'cargo clippy'],
];

/** `unasked` for a command that only looks, or that the person has listed. `check` if it also runs the project's checks. */
export async function kindOfCommand(
  { command, dir }: ToolCall,
  member: Member,
  project: Project,
  listed: string[],
): Promise<'unasked' | 'check' | undefined> {
  const commands = plainCommandsOf(command);
  if (!commands) return undefined;
  const begins = (words: string[], lines: string[]) =>
    lines.some((line) => line.split(/\s+/).every((word, at) => word === words[at]));
  const isHarmless = async (words: string[]) =>
    begins(words, [...CREW_COMMANDS, ...listed]) ||
    (isReader(words) && (await readsOnlyProject(words, dir, member, project)));
  const harmless = await Promise.all(commands.map(isHarmless));
  const others = commands.filter((_, at) => !harmless[at]);
  if (others.length === 0) return 'unasked';
  const withoutVariables = (words: string[]) => words.slice(words.findIndex((word) => !/^(CI|NO_COLOR)=/.test(word)));
  return others.every((words) => begins(withoutVariables(words), CHECKS)) ? 'check' : undefined;
}

/** Whether every file that the words may name is the project's, and one that the member's client would read unasked. */
async function readsOnlyProject([program, ...args]: string[], cwd: string, member: Member, project: Project) {
  const names = ['.', ...args.flatMap((arg) => [arg, arg.replace(/^(-[\w-]*=|-\w)/, '')])];
  if (program === 'cd' && !/^[^-]/.test(args[0] ?? '')) return false;
  for (const name of names) {
    // A word that names nothing, such as a pattern for grep, is harmless. One with a wildcard may yet name something.
    const path = resolveLinks(resolve(cwd, name.replace(/[^/]*[*?[].*/s, '') || '.'));
    if (/^~|(^|\/)\.\.(\/|$)/.test(name) && (name[0] === '~' || !locateInProject(project, path))) return false;
    if (!existsSync(path)) continue;
    const isOwn = locateInProject(project, path) || isWithin(path, member.entry.cwd);
    if (!isOwn || isWithin(path, project.stateDir) || (name !== '.' && (await member.readRule(path)))) return false;
  }
  return true;
}

/** Whether a call evidently removes files. */
export function deletesFiles({ command, git, removals }: ToolCall): boolean {
  const isDeleting = ([program = '', ...args]: string[]) =>
    basename(program) === 'find' && args.some((arg) => /^(-delete|rm)$/.test(arg));
  const discards = ({ subcommand, args }: ToolCall['git'][number]) =>
    ['clean', 'rm'].includes(subcommand) && !args.some((arg) => /^(-\w*n\w*|--dry-run|--cached)$/.test(arg));
  return (
    removals.length > 0 || git.some(discards) || commandsIn(command).some(({ words }) => isDeleting(words.map(unquote)))
  );
}
