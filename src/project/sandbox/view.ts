// The files that a sandbox shows: the machine's tools and the project to read, and one checkout and caches to write.
import { existsSync, lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, isAbsolute, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../../base/attempt.ts';
import { namesIn } from '../../base/files.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';
import { configHome, runtimeDir } from '../../base/paths.ts';
import { checkoutAt, checkoutsOf } from '../checkouts.ts';
import { findCheckout } from '../project.ts';
import { isNamedLikeFolder, placeOf } from './access.ts';
import { type GitView, mountGitReadOnly, mountGitStandIn, writeGitConfig } from './git-view.ts';
import { INSIDE } from './inside.ts';
import { loginPlaces } from './logins.ts';
import { Mounts } from './mounts.ts';
import { userNpmrc, withoutNpmLogins } from './registries.ts';
import { enterScript, PLAIN_SHELL, type SandboxSpec, shellScript } from './spec.ts';
import { toolPlaces } from './tools.ts';

/** Where people and services keep their own files and sockets. */
const PRIVATE_AREAS = ['/home', '/root', '/mnt', '/media', '/srv', '/run'];
const TEMPORARY = ['/tmp', '/var/tmp'];
/** In crew's state. The commands that only read work from these, and none holds a secret. */
const READABLE_STATE = ['tasks', 'accepted.json', 'bin'];

export interface View {
  mounts: Mounts;
  git?: GitView;
  /** Settings that the checkout lacks. No mount can guard them without leaving a file in their place. */
  absentSettings: string[];
}

/** `mountCheckout` mounts a folder that commands may change, or a throwaway copy of it. */
export function viewFor(spec: SandboxSpec, mountCheckout: (mounts: Mounts, dir: string) => void): View {
  const { project, dir, box, env, home, caches, scratch, access } = spec;
  const mounts = new Mounts();
  const emptyFile = join(box, 'empty');
  writeFileSync(emptyFile, '');
  const areas = [...PRIVATE_AREAS, home, env.TMPDIR ?? '', env.XDG_RUNTIME_DIR ?? '', runtimeDir()]
    .filter((path) => isAbsolute(path) && existsSync(path))
    .map((path) => resolveLinks(path))
    .filter((path) => path !== '/');
  for (const path of [...areas, ...TEMPORARY, home]) if (!isLink(path)) mounts.empty(resolveLinks(path));
  mounts.other('/dev', ['--dev', '/dev']);
  mounts.other('/proc', ['--proc', '/proc']);

  const logins = loginPlaces(env, home).map((path) => resolveLinks(path));
  const others = checkoutsOf(project).filter((each) => each.dir !== dir && each.dir !== project.root);
  const isTooWide = (path: string) =>
    [...areas, ...TEMPORARY, join(home, '.local')].some((area) => isWithin(area, resolveLinks(path))) ||
    logins.includes(resolveLinks(path));
  const installed = dirname(fileURLToPath(import.meta.url));
  const wanted = [project.root, installed, ...spec.shown, ...toolPlaces(env, home, isTooWide)];
  const commonDir = findCheckout(project.root)?.commonDir;
  if (commonDir) wanted.push(...writeGitConfig(box, dir, home).filter((path) => !isTooWide(path)));
  else writeFileSync(join(box, 'gitconfig'), '');
  const isState = (path: string) => isWithin(path, commonDir ?? project.stateDir);
  for (const path of wanted.sort((a, b) => a.length - b.length)) if (!isState(path)) mounts.show(path);

  mountCheckout(mounts, dir);
  for (const other of others) if (isWithin(other.dir, dir)) mounts.bind('read', other.dir);
  const git = commonDir ? mountGit(mounts, spec, commonDir, mountCheckout) : undefined;
  const absentSettings = guardSettings(mounts, spec);
  for (const path of [...logins, ...socketsOfMachine(), ...localClientSettings(spec)]) mounts.hide(path, emptyFile);
  mounts.empty(project.stateDir);
  for (const path of READABLE_STATE.map((name) => join(project.stateDir, name)))
    if (existsSync(path)) mounts.bind('read', path);
  mountToolSettings(mounts, spec);
  mounts.bind('read', join(box, 'gitconfig'), INSIDE.gitConfig);
  mounts.bind('read', join(box, 'certificates.pem'), INSIDE.certificates);
  // A command may call these scripts when it is inside already.
  writeFileSync(join(box, 'sh-inside'), PLAIN_SHELL, { mode: 0o700 });
  mounts.bind('read', join(box, 'sh-inside'), shellScript(box));
  mounts.bind('read', emptyFile, enterScript(box));

  const allowed = (paths: string[]) => paths.map((path) => placeOf(path, project.root, home)).filter(existsSync);
  for (const path of access.folders.filter(isNamedLikeFolder))
    attempt(() => mkdirSync(placeOf(path, project.root, home), { recursive: true }));
  for (const path of allowed([...access.readOnly, ...access.sockets])) mounts.bind('read', path);
  for (const path of [caches, scratch, ...allowed(access.folders)]) mounts.bind('write', path);
  mountTemporary(mounts, scratch);
  return { mounts, git, absentSettings };
}

function mountGit(mounts: Mounts, spec: SandboxSpec, commonDir: string, mountCheckout: typeof mountWritable) {
  const { project, dir, box } = spec;
  const checkout = dir === project.root ? undefined : checkoutAt(project, dir);
  if (checkout?.dir || !statSync(join(dir, '.git')).isDirectory()) mounts.bind('read', join(dir, '.git'));
  if (!checkout) return void mountGitReadOnly(mounts, box, commonDir);
  mountCheckout(mounts, checkout.gitDir);
  return mountGitStandIn(mounts, spec, commonDir, checkout);
}

export function mountWritable(mounts: Mounts, dir: string): void {
  mounts.bind('write', dir);
}

/** A client follows changes to its settings, and would run a hook that a command had added there. */
function guardSettings(mounts: Mounts, { dir, settingsFiles, isThrowaway }: SandboxSpec): string[] {
  if (isThrowaway) return [];
  const places = settingsFiles.map((name) => join(dir, name));
  for (const path of places) if (existsSync(path) && !isLink(path)) mounts.bind('read', path);
  // Claude Code is the quickest to follow, so nothing can be added to its folder either.
  const folder = join(dir, '.claude');
  if (existsSync(folder) && !isLink(folder)) {
    mounts.bind('read', folder);
    for (const path of namesIn(folder).map((name) => join(folder, name)))
      if (!places.includes(path) && lstatSync(path).isDirectory()) mounts.bind('write', path);
  }
  return places.filter((path) => !existsSync(path));
}

/** People put keys in this file, and git ignores it. */
function localClientSettings({ project }: SandboxSpec): string[] {
  return [join(project.root, '.claude', 'settings.local.json')];
}

/** A read-only mount does not keep a command from connecting to a socket on it. */
function socketsOfMachine(): string[] {
  return readFileSync('/proc/net/unix', 'utf8').match(/(?<= )\/.*/g) ?? [];
}

/** The person's settings for their package managers, without logins, and with crew's own store for pnpm. */
function mountToolSettings(mounts: Mounts, { box, env, home, caches }: SandboxSpec): void {
  const pnpm = join(dirname(configHome(env)), 'pnpm', 'rc');
  const files = [
    userNpmrc(env, home),
    pnpm,
    ...['.yarnrc', '.yarnrc.yml', '.bunfig.toml'].map((name) => join(home, name)),
  ];
  for (const [at, path] of files.entries()) {
    const added = path === pnpm ? `\nstore-dir=${join(caches, 'pnpm')}\n` : '';
    if (!existsSync(path) && (!added || mounts.isShown(path))) continue;
    writeFileSync(join(box, `settings-${at}`), withoutNpmLogins(path) + added);
    mounts.bind('read', join(box, `settings-${at}`), mounts.isShown(path) ? resolveLinks(path) : path);
  }
  const cargo = join(env.CARGO_HOME || join(home, '.cargo'), 'config.toml');
  if (existsSync(cargo)) mounts.bind('read', cargo, join(caches, 'cargo', 'config.toml'));
}

/** What is shown below a temporary folder gets a read-only parent there, so that a write beside it is refused. */
function mountTemporary(mounts: Mounts, scratch: string): void {
  for (const area of TEMPORARY.filter((path) => existsSync(path) && !isLink(path))) {
    const parents = mounts.below(area).map((path) => join(area, relative(area, path).split('/')[0]!));
    for (const parent of parents) if (!mounts.below(area).includes(parent)) mounts.empty(parent);
    const source = area === '/tmp' ? scratch : `${scratch}-var`;
    mkdirSync(source, { recursive: true });
    mounts.bind('write', source, area);
  }
}

const isLink = (path: string) => attempt(() => lstatSync(path).isSymbolicLink());
