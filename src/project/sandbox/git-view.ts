// What a sandbox sees of git's folder. In a worktree that is a stand-in, in which commands can commit without being able
// to change any other branch or to delete an object. `run.bash` carries their commits over to the repository.
import { copyFileSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { namesIn, readText } from '../../base/files.ts';
import { gitPaths } from '../../base/git.ts';
import { shortHash } from '../../base/paths.ts';
import { branchIn, type Checkout } from '../checkouts.ts';
import { placeOf } from './access.ts';
import { INSIDE } from './inside.ts';
import type { Mounts } from './mounts.ts';
import type { SandboxSpec } from './spec.ts';

/** Settings that hold a login, need one, or have been read already. */
const LEFT_OUT =
  /^(credential|include|includeif|sendemail|github|gitlab|hub|url)\.|\.(extraheader|cookiefile|proxy|gpgsign|fsmonitor)$|token|passw/i;
const NAMES_FILE = /^(core\.(excludesfile|attributesfile|hookspath)|commit\.template)$/;
/** In a worktree's own git folder. git and crew, outside the sandbox, trust what these say. */
const FIXED = ['commondir', 'gitdir', 'crew-task'];
const FIXED_EVEN_IF_ABSENT = ['config.worktree', 'crew-config'];

/** The paths that `run.bash` needs, to keep the stand-in and the repository in step. */
export interface GitView {
  commonDir: string;
  gitDir: string;
  standIn: string;
  /** Such as `refs/heads/crew/007-banner`. Absent on a detached HEAD. */
  ref?: string;
}

/** Writes git's settings for a sandbox into `box`, as `gitconfig` and `local-config`. Returns the files that they name. */
export function writeGitConfig(box: string, dir: string, home: string): string[] {
  const fields = gitPaths(dir, ['config', '--list', '--show-scope', '-z']);
  const all = fields.flatMap((scope, at) => {
    const [key = '', ...value] = fields[at + 1]?.split('\n') ?? [];
    return at % 2 === 0 ? { scope, key, value: value.length > 0 ? value.join('\n') : 'true' } : [];
  });
  const textFor = (wanted: string) =>
    all
      .filter(({ scope, key }) => scope === wanted && !LEFT_OUT.test(key))
      .map(({ key, value }) => configEntry(key, value.replace(/(?<=^https?:\/\/)[^/@]+@/, '')))
      .join('');
  writeFileSync(join(box, 'gitconfig'), textFor('global'));
  writeFileSync(
    join(box, 'local-config'),
    `${textFor('local')}${configEntry('gc.auto', '0')}${configEntry('gc.packRefs', 'false')}`,
  );
  return all.filter(({ key }) => NAMES_FILE.test(key)).map(({ value }) => placeOf(value, dir, home));
}

function configEntry(key: string, value: string): string {
  const quoted = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;
  const [, section, subsection, name] = /^([^.]+)(?:\.(.*))?\.([^.]+)$/s.exec(key)!;
  return `[${section}${subsection === undefined ? '' : ` ${quoted(subsection)}`}]\n${name} = ${quoted(value)}\n`;
}

/** For the main checkout: all of git's data can be read, and none written. */
export function mountGitReadOnly(mounts: Mounts, box: string, commonDir: string): void {
  mounts.bind('read', commonDir);
  mounts.bind('read', join(box, 'local-config'), join(commonDir, 'config'));
  showAlternates(mounts, commonDir);
}

/** The caller mounts the worktree's own git folder. */
export function mountGitStandIn(mounts: Mounts, spec: SandboxSpec, commonDir: string, { gitDir }: Checkout): GitView {
  const { box } = spec;
  const standIn = join(box, 'git');
  const isFolder = (path: string) => statSync(join(commonDir, path), { throwIfNoEntry: false })?.isDirectory();
  const fix = (path: string) => existsSync(join(commonDir, path)) && mounts.bind('read', join(commonDir, path));
  for (const name of ['objects/info', 'objects/pack', 'refs', 'logs', 'own-logs', 'own-ref'])
    mkdirSync(join(name.startsWith('own') ? box : standIn, name), { recursive: true });
  writeFileSync(join(standIn, 'objects/info/alternates'), `${INSIDE.objects}\n`);
  for (const name of ['HEAD', 'shallow', 'index'])
    if (existsSync(join(commonDir, name))) copyFileSync(join(commonDir, name), join(standIn, name));

  mounts.bind('write', standIn, commonDir);
  mounts.bind('read', join(commonDir, 'objects'), INSIDE.objects);
  mounts.bind('read', join(box, 'local-config'), join(commonDir, 'config'));
  showAlternates(mounts, commonDir);
  for (const name of ['hooks', 'info']) mkdirSync(join(commonDir, name), { recursive: true });
  const refs = namesIn(join(commonDir, 'refs')).map((name) => `refs/${name}`);
  for (const path of ['hooks', 'info', 'modules', 'reftable', ...refs.filter(isFolder)]) fix(path);
  if (isFolder('lfs')) mounts.bind('write', join(commonDir, 'lfs'));

  for (const name of FIXED_EVEN_IF_ABSENT) writeFileSync(join(gitDir, name), '', { flag: 'a' });
  for (const name of [...FIXED, ...FIXED_EVEN_IF_ABSENT]) fix(relative(commonDir, join(gitDir, name)));
  // git outside would follow a link that a command had put among these logs.
  mkdirSync(join(gitDir, 'logs'), { recursive: true });
  mounts.bind('write', join(box, 'own-logs'), join(gitDir, 'logs'));

  const branch = isFolder('reftable') ? undefined : ownBranch(spec, gitDir);
  if (!branch) return { commonDir, gitDir, standIn };
  const ref = `refs/heads/${branch}`;
  const folder = dirname(join(commonDir, ref));
  // git removes a folder of refs that has become empty, and the mount would go with it. It takes no lock for a ref.
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'crew-sandbox.lock'), '');
  mounts.bind('write', join(box, 'own-ref'), folder);
  return { commonDir, gitDir, standIn, ref };
}

/** A command can point HEAD at any branch. So the first sandbox in a box settles which one its commands may move. */
function ownBranch({ box, dir, onlyBranch }: SandboxSpec, gitDir: string): string | undefined {
  const path = join(box, `branch-${shortHash(dir)}`);
  if (!existsSync(path)) writeFileSync(path, branchIn(gitDir) ?? '');
  const branch = readText(path);
  return branch === (onlyBranch ?? branch) ? branch : undefined;
}

function showAlternates(mounts: Mounts, commonDir: string): void {
  const lines = readText(join(commonDir, 'objects/info/alternates'))?.split('\n') ?? [];
  for (const line of lines.filter(isAbsolute)) mounts.show(line);
}
