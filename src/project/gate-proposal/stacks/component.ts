// What a component is, and the helpers that the finders of all stacks share.
import { quote } from 'shlex';
import { findExecutable } from '../../../base/executables.ts';
import type { Environment } from '../../../protocol/wire.ts';
import type { StackName } from '../commands/tools.ts';
import type { RepoFiles } from '../repo-files.ts';

/** The code of one stack in one folder, and how it is usually tested. Its commands run in that folder. */
export interface Component {
  stack: StackName;
  dir: string;
  /** The file by which the component was found, such as `go.mod`. */
  manifest: string;
  prepare: string[];
  /** Commands that must run first, in the same shell as the checks and tests. */
  setup?: string[];
  /** Commands that each run all the tests, best first. */
  tests: string[];
  /** A command that runs only the tests, if the usual command does more. */
  onlyTests?: string;
  checks: string[];
  /** The build command, if the tests seem to need a build. */
  build?: string;
  /** Turns a tool's command into the words for the gate. Undefined when the gate will not have that tool. */
  run(words: string[]): string[] | undefined;
}

export interface SearchPlace {
  repo: RepoFiles;
  dir: string;
  /** The person's environment. */
  env: Environment;
  /** The commands of the workflows, one a line. */
  ci: string;
}

type Found = Omit<Component, 'stack' | 'dir'>;

/** Finds a stack's component in a folder. A list has one variant for each possible environment, best first. */
export type Finder = (place: SearchPlace) => Found | Found[] | undefined;

export function isInstalled(program: string, env: Environment): boolean {
  return findExecutable(program, env, '/') !== undefined;
}

/** The command that makes folders ignore themselves in git, unless the repository ignores them already. */
export function selfIgnoring({ repo, dir }: SearchPlace, ...folders: string[]): string[] {
  const shown = folders.filter((folder) => !repo.ignores(dir, `${folder}/`));
  const commands = shown.map((folder) => `mkdir -p ${quote(folder)} && echo '*' > ${quote(`${folder}/.gitignore`)}`);
  return commands.length > 0 ? [commands.join(' && ')] : [];
}

/** If git neither tracks nor ignores the lock file: a command that removes a newly written lock file when the shell exits. */
export function withoutNewLock({ repo, dir }: SearchPlace, lock: string, manifest: string): string[] {
  if (!repo.isTracked(dir, manifest) || repo.isTracked(dir, lock) || repo.ignores(dir, lock)) return [];
  return [`{ [ -e ${lock} ] || trap 'rm -f ${lock}' EXIT; }`];
}

/** The keys of one table, each with the text of its value. That is enough to see what a manifest names. */
export function tableOf(toml: string, name: string): Map<string, string> {
  const [, ...parts] = toml.split(/^[ \t]*\[+ *([\w.\- "]+?) *\]+[ \t]*(?:#.*)?$/m);
  const body = parts.filter((_, at) => parts[at - 1] === name && at % 2 === 1).join('\n');
  const [, ...pairs] = body.split(/^[ \t]*["']?([\w.-]+)["']?[ \t]*=(?!=)/m);
  return new Map(pairs.flatMap((key, at) => (at % 2 === 0 ? [[key, pairs[at + 1]!.trim()] as const] : [])));
}
