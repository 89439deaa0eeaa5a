// Only crew's plugin sees opencode's merged rules. It saves them in a file, from which the server learns what may be read.

import { homedir } from 'node:os';
import { join, relative } from 'node:path';
import { readText, replaceFile } from '../../base/files.ts';
import { commandsIn, substitutionsIn } from '../../base/shell-syntax.ts';
import { findCheckout } from '../../project/project.ts';
import type { LaunchOptions, ReadRule } from '../adapter.ts';

export type Action = 'allow' | 'ask' | 'deny';
/** By permission, then by pattern. The last rule that matches decides. */
export type Rules = Record<string, Action | Record<string, Action>>;

const FILE = 'opencode-rules.json';
const DEFAULTS: Rules = { read: { '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' } };

/** Each set outranks those before it. */
export function saveRules(filesDir: string, sets: Rules[]): void {
  replaceFile(join(filesDir, FILE), JSON.stringify(sets), { mode: 0o600 });
}

export function opencodeReadRule({ filesDir, cwd, env }: LaunchOptions): ReadRule {
  return (path) => {
    const saved = readText(join(filesDir, FILE));
    if (!saved) return 'ask';
    const rules = [DEFAULTS, ...(JSON.parse(saved) as Rules[])].flatMap((set) => Object.entries(set));
    const fromTop = relative(findCheckout(path)?.dir ?? findCheckout(cwd)?.dir ?? cwd, path);
    const action = rules
      .filter(([name]) => matches(name, 'read'))
      .flatMap(([, rule]) => Object.entries(typeof rule === 'string' ? { '*': rule } : rule))
      .map(([pattern, action]) => [pattern.replace(/^(~|\$HOME)/, () => env.HOME || homedir()), action] as const)
      .findLast(
        ([pattern, action]) => matches(pattern, fromTop) || (action !== 'allow' && matches(pattern, path)),
      )?.[1];
    return action === 'allow' ? undefined : action;
  };
}

/** Whether a rule for some commands denies a part of this one, or asks about it. */
export function opencodeCommandRule({ filesDir }: LaunchOptions) {
  return (command: string): boolean => {
    const sets: Rules[] = JSON.parse(readText(join(filesDir, FILE)) ?? '[]');
    const rules = sets.flatMap(({ bash = {} }) => Object.entries(typeof bash === 'string' ? {} : bash));
    const partsOf = (script: string): string[] =>
      commandsIn(script).flatMap(({ words }) => [words.join(' '), ...words.flatMap(substitutionsIn).flatMap(partsOf)]);
    // A pattern that ends in ` *` also matches the command without arguments.
    const decide = (part: string) =>
      rules.findLast(([pattern]) => pattern !== '*' && (matches(pattern, part) || matches(pattern, `${part} `)))?.[1];
    return partsOf(command).some((part) => (decide(part) ?? 'allow') !== 'allow');
  };
}

/** In opencode's patterns, `*` is any text, slashes included, and `?` any one character. */
function matches(pattern: string, text: string): boolean {
  const source = pattern
    .replace(/[.+^${}()|[\]\\]/g, '\\$&')
    .replaceAll('*', '.*')
    .replaceAll('?', '.');
  return new RegExp(`^${source}$`, 's').test(text);
}
