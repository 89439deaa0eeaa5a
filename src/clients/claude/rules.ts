// Claude Code's permission rules for paths, such as `Read(./.env)`, whose patterns are in the style of `.gitignore`.
import { homedir } from 'node:os';
import { join } from 'node:path';
import { ignorePatternCovers } from '../../base/glob.ts';
import { resolveLinks } from '../../base/inside.ts';
import { findCheckout } from '../../project/project.ts';
import type { LaunchContext, ReadRule } from '../adapter.ts';
import { type ClaudeSettings, type Layer, layersOf, projectLayers } from './settings.ts';

/** The rules in the values of `--disallowedTools`. Commas or spaces separate them, except within parentheses. */
export function rulesIn(values: string[]): string[] {
  return values.flatMap((value) => value.match(/[^\s,(]+(\(.*?\)(?=[\s,]|$))?/g) ?? []);
}

/** Makes each rule's path that starts at `anchor` absolute, so that the rule means the same in another settings file. */
export function withAbsolutePaths({ permissions = {} }: ClaudeSettings, anchor: string): ClaudeSettings {
  const move = (rule: unknown) =>
    typeof rule === 'string' ? rule.replace(/^(Read|Edit|Write)\(\/(?!\/)/, (_, tool) => `${tool}(/${anchor}/`) : rule;
  const lists = Object.entries(permissions).map(([key, list]) => [key, Array.isArray(list) ? list.map(move) : list]);
  return { permissions: Object.fromEntries(lists) };
}

/** The main checkout's deny and ask rules, for a session in a worktree or a subfolder, which would not load them. */
export function mainCheckoutRules({ cwd, root }: LaunchContext): ClaudeSettings[] {
  if (cwd === root || findCheckout(cwd)?.root !== root) return [];
  const top = findCheckout(cwd)!.dir;
  const fromTop = (rule: string) =>
    rule.replace(/^(Read|Edit)\((?:\.\/)?(?![/~.]?\/|[/~])(.+)\)$/, (_, tool, path) => `${tool}(/**/${path})`);
  return projectLayers(root).map(({ settings }) => {
    const { deny = [], ask = [] } = settings?.permissions ?? {};
    return withAbsolutePaths({ permissions: { deny: deny.map(fromTop), ask: ask.map(fromTop) } }, top);
  });
}

/** Reads the settings at each call, since Claude Code follows changes to them. `added` is what the launch gave it. */
export function claudeReadRule(context: LaunchContext, added: ClaudeSettings): ReadRule {
  const { cwd, root, env } = context;
  const covers = (rule: string, { anchor }: Layer, path: string) => {
    const pattern = /^Read\((.+)\)$/s.exec(rule)?.[1];
    if (pattern === undefined) return rule === 'Read' || rule === '*';
    if (pattern.startsWith('//')) return ignorePatternCovers(pattern.slice(1), '/', path);
    if (pattern.startsWith('~/'))
      return ignorePatternCovers(pattern.slice(1), resolveLinks(env.HOME || homedir()), path);
    // Try every folder that the pattern may start from, since refusing too much is safer than too little.
    const dirs = [anchor, cwd, root, findCheckout(path)?.dir ?? root];
    if (pattern.startsWith('../')) return ignorePatternCovers(join(cwd, pattern), '/', path);
    return dirs.some((dir) => ignorePatternCovers(pattern.replace(/^\.\//, ''), resolveLinks(dir), path));
  };
  return (path) => {
    const layers = layersOf(context, { source: 'flag', label: '', anchor: cwd, settings: added });
    const has = (list: 'deny' | 'ask') =>
      layers.some((layer) => layer.settings?.permissions?.[list]?.some((rule) => covers(rule, layer, path)));
    if (has('deny')) return 'deny';
    return has('ask') || layers.some(({ settings }) => !settings) ? 'ask' : undefined;
  };
}
