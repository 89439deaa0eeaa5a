import { quote } from 'shlex';
import { findExecutable } from '../../../base/executables.ts';
import type { Environment } from '../../../protocol/wire.ts';
import type { Checkout } from '../checkout.ts';
import type { StackName } from '../commands/tools.ts';

/** The code of one stack in one folder, and how it is usually proved. Commands run in that folder. */
export interface Component {
  stack: StackName;
  dir: string;
  /** The file that shows it. */
  manifest: string;
  prepare: string[];
  /** What has to run first in the shell that runs its checks and tests. */
  setup?: string[];
  /** Ways to run all its tests, best first. */
  tests: string[];
  /** The tests with nothing else, where the usual command does more. */
  onlyTests?: string;
  checks: string[];
  /** A build that its tests are seen to need. */
  build?: string;
  /** The words that run one of its stack's tools, or undefined when the gate will not have that tool. */
  run(words: string[]): string[] | undefined;
}

export interface Place {
  checkout: Checkout;
  dir: string;
  /** The person's. */
  env: Environment;
  /** The commands of the workflows, one a line. */
  ci: string;
}

/** The component in a folder, once for each environment that it could run in, best first. */
export type Finder = (place: Place) => Component[];

export function isInstalled(program: string, env: Environment): boolean {
  return findExecutable(program, env, '/') !== undefined;
}

/** The command that makes folders ignore themselves in git, unless the repository ignores them already. */
export function selfIgnoring({ checkout, dir }: Place, ...folders: string[]): string[] {
  const shown = folders.filter((folder) => !checkout.ignores(dir, `${folder}/`));
  const commands = shown.map((folder) => `mkdir -p ${quote(folder)} && echo '*' > ${quote(`${folder}/.gitignore`)}`);
  return commands.length > 0 ? [commands.join(' && ')] : [];
}

/** Where no lock file is committed or ignored: removes the one that the next command writes, but no earlier one. */
export function withoutNewLock({ checkout, dir }: Place, lock: string, manifest: string): string[] {
  if (!checkout.isTracked(dir, manifest) || checkout.isTracked(dir, lock) || checkout.ignores(dir, lock)) return [];
  return [`{ [ -e ${lock} ] || trap 'rm -f ${lock}' EXIT; }`];
}
