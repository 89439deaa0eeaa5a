import { join, relative } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { readText } from '../base/files.ts';
import { gitAsync } from '../base/git-async.ts';
import { isWithin, resolveLinks } from '../base/inside.ts';
import { findCheckout } from '../project/project.ts';
import { CrewError } from '../protocol/errors.ts';
import type { Adapter, LaunchOptions } from './adapter.ts';
import { CLIENT_FILES } from './settings-files.ts';

/** Settings that `read-only` cannot make safe. That level overrides allow rules, but stops no program and restores no deny rule. */
const RISKY = /hook|mcp|plugin|extension|package|command|notify|lsp|formatter|provider|deny|forbid|exclude|ignore/i;

/** The client's settings files that were changed in the worktree around `cwd`, and differ from the main checkout's. */
export async function changedSettings(client: string, { cwd, root }: LaunchOptions) {
  const checkout = findCheckout(resolveLinks(cwd));
  if (checkout?.root !== root || checkout.dir === root) return [];
  const git = (...args: string[]) => gitAsync(checkout.dir, args);
  // Clients read settings in their own folder and in those above it, and follow links.
  const steps = relative(checkout.dir, resolveLinks(cwd)).split('/');
  const names = CLIENT_FILES[client]!.settings;
  const places = ['', ...steps]
    .flatMap((_, depth) => names.map((name) => join(checkout.dir, ...steps.slice(0, depth), name)))
    .flatMap((place) => [place, resolveLinks(place)]);
  const paths = places.filter((place) => isWithin(place, checkout.dir)).map((place) => relative(checkout.dir, place));
  const head = await gitAsync(root, ['rev-parse', '--verify', 'HEAD^{commit}']).catch(() => 'HEAD');
  const start = (await git('merge-base', 'HEAD', head.trim())).trim();
  const lists = await Promise.all([
    git('diff', '--name-only', '--no-renames', '-z', start, '--', ...paths),
    git('ls-files', '--others', '-z', '--', ...paths),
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

/** Refuses a read-only launch after a risky change, for a client that cannot use the main checkout's settings instead. */
export async function refuseChangedSettings({ name, title }: Adapter, options: LaunchOptions): Promise<void> {
  if (options.permissions !== 'read-only') return;
  const risky = (await changedSettings(name, options)).find(({ isRisky }) => isRisky);
  if (!risky) return;
  throw new CrewError(
    `${title} would not stay read-only here: ${risky.file} was changed in this worktree, and may start a program or drop a rule of yours. Use another client; for a review, crew reassign TASK CLIENT.`,
  );
}
