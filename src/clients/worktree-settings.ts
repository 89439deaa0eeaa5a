import { join, relative } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { readText } from '../base/files.ts';
import { gitAsync } from '../base/git-async.ts';
import { isWithin, resolveLinks } from '../base/inside.ts';
import { findCheckout } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Adapter, LaunchOptions } from './adapter.ts';
import { SETTINGS_FILES } from './settings-files.ts';

/** A read-only level outranks allow rules. It cannot stop a program that settings start, or bring back a deny rule. */
const RISKY = /hook|mcp|plugin|extension|package|command|notify|lsp|formatter|provider|deny|forbid|exclude|ignore/i;

export interface ChangedSettings {
  /** From the top of the worktree. */
  file: string;
  isRisky: boolean;
}

/** The client's settings that were changed in the linked worktree around `cwd`, and that the main checkout does not have so. */
export async function changedSettings(
  client: string,
  { cwd, root }: Pick<LaunchOptions, 'cwd' | 'root'>,
): Promise<ChangedSettings[]> {
  const checkout = findCheckout(resolveLinks(cwd));
  if (checkout?.root !== root || checkout.dir === root) return [];
  const git = (...args: string[]) => gitAsync(checkout.dir, args);
  // Clients read them in their own folder and in those above it, and follow links.
  const steps = relative(checkout.dir, resolveLinks(cwd)).split('/');
  const places = ['', ...steps]
    .flatMap((_, depth) => SETTINGS_FILES[client]!.map((name) => join(checkout.dir, ...steps.slice(0, depth), name)))
    .flatMap((place) => [place, resolveLinks(place)]);
  const paths = [
    '--',
    ...places.filter((place) => isWithin(place, checkout.dir)).map((place) => relative(checkout.dir, place)),
  ];
  const head = await gitAsync(root, ['rev-parse', '--verify', 'HEAD^{commit}']).catch(() => 'HEAD');
  const start = (await git('merge-base', 'HEAD', head.trim())).trim();
  const lists = await Promise.all([
    git('diff', '--name-only', '--no-renames', '-z', start, ...paths),
    git('ls-files', '--others', '-z', ...paths),
  ]);
  return lists
    .flatMap((list) => list.split('\0').filter(Boolean))
    .flatMap((file) => {
      const texts = [checkout.dir, root].map((dir) => attempt(() => readText(join(dir, file)) ?? ''));
      if (texts[0] !== undefined && texts[0] === texts[1]) return [];
      const isData = /\.(jsonc?|toml|rules)$/.test(file);
      return { file, isRisky: !isData || texts.some((text) => text === undefined || RISKY.test(text)) };
    });
}

/** For a client that cannot be given the main checkout's settings in place of a worktree's. */
export async function refuseChangedSettings({ name, title }: Adapter, options: LaunchOptions): Promise<void> {
  if (options.permissions !== 'read-only') return;
  const risky = (await changedSettings(name, options)).find(({ isRisky }) => isRisky);
  if (!risky) return;
  throw new CrewError(
    `${title} would not stay read-only here: ${risky.file} was changed in this worktree, and may start a program or drop a rule of yours. Use another client; for a review, crew reassign TASK CLIENT.`,
  );
}
