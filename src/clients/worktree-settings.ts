import { join, relative } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { readText } from '../base/files.ts';
import { gitAsync } from '../base/git-async.ts';
import { isWithin, resolveLinks } from '../base/inside.ts';
import { inspectConfig } from '../project/config/config.ts';
import { findCheckout } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Adapter, LaunchOptions } from './adapter.ts';
import { CLIENT_FILES } from './settings-files.ts';

/** Settings that `read-only` cannot make safe. That level overrides allow rules, but stops no program and restores no deny rule. */
const RISKY = /hook|mcp|plugin|extension|package|command|notify|lsp|formatter|provider|deny|forbid|exclude|ignore/i;

/** Runs a git command that lists files, limited to the settings. */
type Listing = (...args: string[]) => Promise<string[]>;

export type Place = Pick<LaunchOptions, 'cwd' | 'root'>;

/**
 * For a client that trusts every worktree of a trusted repository: whether that must not hold here. It must not for a
 * member that runs unattended or read-only, once the worktree's settings have been changed.
 */
export async function losesTrust(client: string, options: LaunchOptions): Promise<boolean> {
  const { permissions, env } = options;
  const isGuarded = permissions === 'read-only' || (Boolean(env.CREW_TASK) && permissions !== 'trust');
  return isGuarded && (await changedSettings(client, options)).length > 0;
}

const changedSettings = (client: string, place: Place) => changedFiles(CLIENT_FILES[client]!.settings, place);

/** The files under these names that were changed in the worktree around `cwd`, and differ from the main checkout's. */
export async function changedFiles(names: string[], { cwd, root }: Place) {
  const checkout = findCheckout(resolveLinks(cwd));
  if (checkout?.root !== root || checkout.dir === root) return [];
  const git = (...args: string[]) => gitAsync(checkout.dir, args);
  // Clients read settings in their own folder and in those above it, and follow links.
  const steps = relative(checkout.dir, resolveLinks(cwd)).split('/');
  const places = ['', ...steps]
    .flatMap((_, depth) => names.map((name) => join(checkout.dir, ...steps.slice(0, depth), name)))
    .flatMap((place) => [place, resolveLinks(place)]);
  const paths = places.filter((place) => isWithin(place, checkout.dir)).map((place) => relative(checkout.dir, place));
  const listed: Listing = async (...args) => (await git(...args, '-z', '--', ...paths)).split('\0').filter(Boolean);
  const lists = await Promise.all([changedOnBranch(checkout.dir, root, listed), listed('ls-files', '--others')]);
  return lists.flat().flatMap((file) => {
    const texts = [checkout.dir, root].map((dir) => attempt(() => readText(join(dir, file)) ?? ''));
    if (texts[0] !== undefined && texts[0] === texts[1]) return [];
    const isData = /\.(jsonc?|toml|rules)$/.test(file);
    return { file, isRisky: !isData || texts.some((text) => text === undefined || RISKY.test(text)) };
  });
}

/** Compares with the main checkout's commit and with the base, since the main checkout may be on any branch. */
async function changedOnBranch(dir: string, root: string, listed: Listing): Promise<string[]> {
  const since = async (tip: string) =>
    listed('diff', '--name-only', '--no-renames', (await gitAsync(dir, ['merge-base', 'HEAD', tip])).trim());
  const head = await gitAsync(root, ['rev-parse', '--verify', 'HEAD^{commit}']).catch(() => 'HEAD');
  let changed: string[] | undefined;
  for (const tip of [head.trim(), ...baseRefs(root)]) {
    const files = await since(tip).catch(() => changed);
    changed = changed?.filter((file) => files?.includes(file)) ?? files;
    if (changed?.length === 0) break;
  }
  if (changed) return changed;
  throw new CrewError(`git cannot compare ${dir} with the base, so its client settings cannot be checked.`);
}

function baseRefs(root: string): string[] {
  const { baseBranch, landing, remote } = inspectConfig({ root }).config;
  return [`refs/heads/${baseBranch}`, ...(landing === 'pull-request' ? [`refs/remotes/${remote}/${baseBranch}`] : [])];
}

/** Refuses a read-only launch after a risky change, for a client that cannot use the main checkout's settings instead. */
export async function refuseChangedSettings({ name, title }: Adapter, options: LaunchOptions): Promise<void> {
  if (options.permissions !== 'read-only') return;
  const risky = (await changedSettings(name, options)).find(({ isRisky }) => isRisky);
  if (!risky) return;
  throw new CrewError(
    `${title} would not stay read-only here: ${risky.file} was changed in this worktree, and may start a program or drop a rule of yours. Use another client; for a review, crew reassign TASK CLIENT.`,
  );
}
