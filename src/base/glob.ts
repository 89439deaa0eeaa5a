// Every way in which crew matches a path against a pattern.
import { relative } from 'node:path';
import picomatch from 'picomatch';
import { isWithin } from './inside.ts';

/** A pattern list such as `@(a|b)`, a bracketed group, or one bracket or parenthesis. */
const SPECIAL = /\\.|[?*+@!]\([^()/]*\|[^()/]*\)|[?*@!]\([^()/]*\)|\[[^[\]/]+\]|[()[\]+|]/g;
/** `[0-9]`, `[a-zA-Z]`, or one letter in both cases, such as `[Rr]`. No web framework names a folder like that. */
const CHARACTER_CLASS = /^\[[!^]?(?:(?:\w-\w)+|([a-z])\1)\]$/i;

export function isGlob(entry: string): boolean {
  return /[*?{]/.test(entry);
}

/** Web frameworks name folders `[id]` and `(auth)`, so brackets and parentheses are text unless they plainly are a pattern. */
function matchesGlob(glob: string, path: string): boolean {
  const pattern = glob.replace(SPECIAL, (found, at: number) => {
    const text = found.replace(/[()[\]+|.]/g, '\\$&');
    if (!found.startsWith('[')) return found.length > 1 ? found : text;
    const isExtension = /\*[^/]*$/.test(glob.slice(0, at)) && /^\[[a-z]{1,3}\]$/i.test(found) && glob[at - 1] !== '*';
    return isExtension || CHARACTER_CLASS.test(found) ? found : text;
  });
  return picomatch.isMatch(path, pattern, { dot: true, nonegate: true, posix: true });
}

/** An entry of a task's `files:` is an exact path, a folder ending in `/`, a prefix ending in `*`, or a glob. */
export function matchesEntry(entry: string, path: string): boolean {
  if (entry === path || (/[/*]$/.test(entry) && path.startsWith(entry.replace(/\*$/, '')))) return true;
  return isGlob(entry) && matchesGlob(entry.endsWith('/') ? `${entry}**` : entry, path);
}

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

/** A claim is a file, a folder with or without its closing slash, or a glob. */
export function covers(claim: string, path: string): boolean {
  return isWithin(path, claim) || (isGlob(claim) && [claim, `${claim}/**`].some((glob) => matchesGlob(glob, path)));
}

/** Whether some path could be covered by both. Where two globs make that hard to tell, the answer is yes. */
export function overlap(a: string, b: string): boolean {
  if (a === '.' || b === '.' || covers(a, b) || covers(b, a)) return true;
  if (!isGlob(a) && !isGlob(b)) return false;
  if ([a, b].some((claim) => /\{[^}]*\//.test(claim))) return true;
  const [left, right] = [a.split('/'), b.split('/')];
  for (let index = 0; index < Math.min(left.length, right.length); index++) {
    if (left[index] === '**' || right[index] === '**') return mayEndAlike(left.at(-1)!, right.at(-1)!);
    if (!mayMatch(left[index]!, right[index]!)) return false;
  }
  return true;
}

function mayMatch(a: string, b: string): boolean {
  if (!isGlob(a) || !isGlob(b)) return a === b || (isGlob(a) ? covers(a, b) : isGlob(b) && covers(b, a));
  const [headA = '', headB = ''] = [a, b].map((segment) => /^[^*?{[]*/.exec(segment)![0]);
  const [tailA = '', tailB = ''] = [a, b].map((segment) => /[^*?}\]]*$/.exec(segment)![0]);
  return (headA.startsWith(headB) || headB.startsWith(headA)) && (tailA.endsWith(tailB) || tailB.endsWith(tailA));
}

/** A last segment with no dot in it is probably a folder, which could hold anything. */
function mayEndAlike(a: string, b: string): boolean {
  return !a.includes('.') || !b.includes('.') || mayMatch(a, b);
}
