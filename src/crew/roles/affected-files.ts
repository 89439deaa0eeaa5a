import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gitAsync } from '../../base/git-async.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { sha256 } from '../../base/sha256.ts';
import type { GitCall } from '../../clients/hooks/shell-effects.ts';

interface AffectedFiles {
  /** Changes whenever HEAD, the index or one of the files changes. */
  key: string;
  files: string[];
}

/** The files that these git calls would commit or discard. Other files do not count, as workers may be writing them. */
export async function filesAffectedBy(calls: GitCall[], checkout: string): Promise<AffectedFiles> {
  const git = (...args: string[]) => gitAsync(checkout, args);
  const [head, staged, stagedNames, unstaged] = await Promise.all([
    // Nothing, rather than a failure, before the first commit.
    git('rev-list', '--max-count=1', '--ignore-missing', 'HEAD', '--'),
    git('diff', '--cached', '--raw', '--no-abbrev'),
    git('diff', '--cached', '--name-only', '-z'),
    git('ls-files', '--modified', '--others', '--exclude-standard', '-z'),
  ]);
  const places = calls.flatMap((call) => pathsUsedBy(call, checkout));
  const reached = unstaged
    .split('\0')
    .filter((file) => file && places.some((place) => isWithin(join(checkout, file), place)));
  const versions = reached.map((file) => {
    const stats = lstatSync(join(checkout, file), { throwIfNoEntry: false, bigint: true });
    return `${file} ${stats?.size} ${stats?.ctimeNs}`;
  });
  return {
    key: sha256([head, staged, ...versions].join('\0')),
    files: [...new Set([...stagedNames.split('\0').filter(Boolean), ...reached])],
  };
}

/** The files and folders in the working tree that a call reads or changes. In doubt, all of it. */
function pathsUsedBy({ subcommand, args, cwd }: GitCall, checkout: string): string[] {
  if (['push', 'status', 'log', 'diff'].includes(subcommand)) return [];
  const words = args.filter((_, at) => !/^(-[a-zA-Z]*m|--message)$/.test(args[at - 1] ?? ''));
  const paths = words.filter((word) => !word.startsWith('-'));
  const isEverything =
    !['add', 'commit'].includes(subcommand) ||
    (subcommand === 'add' && paths.length === 0) ||
    words.some((word) => /^(-[a-zA-Z]*a|--all$|--pathspec|:)|[*?[$]/.test(word));
  return isEverything ? [checkout] : paths.map((path) => resolveLinks(resolve(cwd, path)));
}
