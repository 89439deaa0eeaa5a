// A worktree has only what is committed. Without the person's other client settings, an agent there would lose their
// gateway, hooks and deny rules.
import { cpSync, existsSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { readText, replaceFile } from '../../base/files.ts';
import { git, gitPaths, tryGit } from '../../base/git.ts';
import { isInWorkingTree, isWithin, resolveLinks } from '../../base/inside.ts';
import { COPIED_FILES } from '../../clients/settings-files.ts';
import type { Checkout } from '../../project/checkouts.ts';
import type { Project } from '../../project/project.ts';
import { filesIn, isCopy, versionOfFile } from './ignored.ts';

/** In the worktree's own git folder: the version of each copy, by its path. */
const COPIES_FILE = 'crew-copies.json';
const CONFIG_FILE = 'crew-config';
const EXCLUDE_FILE = 'crew-exclude';

/** Gives a worktree the main checkout's uncommitted client settings, as files that git ignores there. Edited copies stay. */
export function copyLocalSettings({ root }: Project, checkout: Checkout): void {
  const { dir, gitDir } = checkout;
  if (dir === root) return;
  const earlier = copiesIn(checkout);
  // A file that the person has committed since is still missing from this branch.
  const paths = [...new Set([...uncommittedSettings(root), ...Object.keys(earlier)])];
  if (paths.length === 0) return;
  const tracked = new Set(gitPaths(dir, ['ls-files', '-z']));
  const copies: Record<string, string | undefined> = {};
  for (const path of paths.filter((each) => !tracked.has(each))) {
    const [original, copy] = [join(root, path), join(dir, path)];
    // The branch may have a link where the main checkout has a folder.
    if (!isInWorkingTree(resolveLinks(copy), dir)) continue;
    const version = versionOfFile(copy);
    if (version && version !== earlier[path]) {
      if (earlier[path]) copies[path] = earlier[path];
      continue;
    }
    if (!isCopy(copy, original)) {
      rmSync(copy, { force: true });
      if (isFile(original)) cpSync(resolveLinks(original), copy);
    }
    copies[path] = versionOfFile(copy);
  }
  replaceFile(join(gitDir, COPIES_FILE), JSON.stringify(copies));
  const seenByGit = () => gitPaths(dir, ['ls-files', '-z', '--others', '--exclude-standard']).filter((p) => copies[p]);
  if (seenByGit().length === 0) return;
  ignoreOnlyIn(checkout, root, Object.keys(copies));
  // A `!` line in .gitignore outranks every other source. Such a copy would be committed with the work.
  for (const path of seenByGit()) if (versionOfFile(join(dir, path)) === copies[path]) rmSync(join(dir, path));
}

/** Removes the copies that nobody has edited. */
export function removeLocalSettings(checkout: Checkout): void {
  for (const [path, version] of Object.entries(copiesIn(checkout)))
    if (versionOfFile(join(checkout.dir, path)) === version) rmSync(join(checkout.dir, path));
}

/** Takes the entry for a removed worktree out of the repository's configuration. */
export function forgetLocalSettings({ root }: Project, checkout: Checkout): void {
  tryGit(root, ['config', '--local', '--remove-section', sectionFor(checkout)]);
}

function copiesIn({ gitDir }: Checkout): Record<string, string> {
  return attempt(() => JSON.parse(readText(join(gitDir, COPIES_FILE))!)) ?? {};
}

/** At any depth, but not inside an untracked folder of another kind, such as node_modules. */
function uncommittedSettings(root: string): string[] {
  const entries = [
    ...gitPaths(root, ['ls-files', '-z', '--others', '--directory']),
    ...gitPaths(root, ['diff', '--cached', '--name-only', '--no-renames', '--diff-filter=A', '-z']),
  ].map((entry) => entry.replace(/\/$/, ''));
  const places = entries.flatMap((entry) =>
    COPIED_FILES.flatMap((name) => {
      const at = `/${entry}/`.indexOf(`/${name.split('/')[0]}/`);
      if (at < 0) return [];
      const place = entry.slice(0, at) + name;
      if (isWithin(entry, place)) return entry;
      return isWithin(place, entry) && existsSync(join(root, place)) ? place : [];
    }),
  );
  return places.flatMap((place) => (isFile(join(root, place)) ? place : filesIn(root, `${place}/`)));
}

/** All checkouts share info/exclude. A conditional include gives this one its own list, which replaces the person's global one. */
function ignoreOnlyIn(checkout: Checkout, root: string, paths: string[]): void {
  const { gitDir } = checkout;
  const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', 'ignore');
  const persons = resolve(root, tryGit(root, ['config', '--type=path', '--get', 'core.excludesFile']).out || usual);
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[ ]/g, '\\$&')}`);
  replaceFile(join(gitDir, EXCLUDE_FILE), [attempt(() => readText(persons)) ?? '', ...patterns, ''].join('\n'));
  // In place, since a sandbox keeps this file read-only by a mount on it.
  writeFileSync(join(gitDir, CONFIG_FILE), `[core]\nexcludesFile = ${JSON.stringify(join(gitDir, EXCLUDE_FILE))}\n`);
  git(root, ['config', '--local', `${sectionFor(checkout)}.path`, `worktrees/${basename(gitDir)}/${CONFIG_FILE}`]);
}

const sectionFor = ({ gitDir }: Checkout) => `includeIf.gitdir:./worktrees/${basename(gitDir)}`;

const isFile = (path: string) => attempt(() => statSync(path).isFile()) === true;
