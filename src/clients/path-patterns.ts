import { relative } from 'node:path';
import picomatch from 'picomatch';
import { isWithin } from '../base/inside.ts';

/** Whether a line in the style of `.gitignore`, from `dir`, covers an absolute path. Letter case is ignored, as on macOS. */
export function ignorePatternCovers(pattern: string, dir: string, path: string): boolean {
  const body = pattern.replace(/^\/|\/$/g, '');
  if (!body || !isWithin(path, dir)) return false;
  const glob = /\/./.test(pattern) ? body : `**/${body}`;
  const options = { dot: true, nocase: true, nonegate: true, noextglob: true };
  // picomatch would take the parentheses of a name such as `(auth)` for a group.
  const literal = glob.replace(/(?<!\\)[()]/g, '\\$&');
  return picomatch.isMatch(relative(dir, path), [literal, `${literal}/**`], options);
}
