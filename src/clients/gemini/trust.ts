import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { parse } from 'jsonc-parser';
import { readText } from '../../base/files.ts';
import { isWithin } from '../../base/inside.ts';
import { findCheckout } from '../../project/project.ts';

/**
 * The person's trusted folders plus `cwd`, if `cwd` is in a worktree of `root` and the same folder of the main checkout is
 * trusted. Other clients do this by themselves. Undefined otherwise, and when one of the person's rules covers `cwd`.
 */
export function rulesForWorktree(rulesFile: string, cwd: string, root: string): object | undefined {
  const here = realpathSync(cwd);
  const checkout = findCheckout(here);
  if (checkout?.root !== root || checkout.dir === root) return undefined;
  const rules: object = parse(readText(rulesFile) ?? '') ?? {};
  const level = levelOf(join(root, relative(checkout.dir, here)), rules);
  const isTrusted = level === 'TRUST_FOLDER' || level === 'TRUST_PARENT';
  return isTrusted && !levelOf(here, rules) ? { ...rules, [here]: 'TRUST_FOLDER' } : undefined;
}

/** As in Gemini, the longest rule that covers a folder wins. */
function levelOf(dir: string, rules: object): unknown {
  const covering = Object.entries(rules).filter(([path, level]) => {
    const folder = level === 'TRUST_PARENT' ? dirname(path) : path;
    return existsSync(folder) && isWithin(dir, realpathSync(folder));
  });
  return covering.sort(([a], [b]) => b.length - a.length)[0]?.[1];
}
