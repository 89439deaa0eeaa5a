import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { findCheckout, type Project } from '../project/project.ts';
import { isGlob, matchesGlob } from './glob.ts';

const MAX_LINK_DEPTH = 40;

/** A claim is a file, a folder or a glob. */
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

/** The path from the top of whichever of the repository's checkouts holds it, links resolved. Undefined outside them. */
export function locateInProject(project: Project, path: string): { checkout: string; path: string } | undefined {
  const real = resolveLinks(path);
  const found = findCheckout(real);
  const checkout = found && join(found.commonDir, 'crew') === project.stateDir ? found.dir : project.root;
  return isWithin(real, checkout) ? { checkout, path: relative(checkout, real) || '.' } : undefined;
}

export function isWithin(path: string, dir: string): boolean {
  return dir === '.' || path === dir || path.startsWith(dir.endsWith('/') ? dir : `${dir}/`);
}

/** Whether a real path is in a checkout, and not in git's own folder, which on macOS has any letter case. */
export function isAmongFiles(path: string, root: string): boolean {
  return isWithin(path, root) && !/(^|\/)\.git(\/|$)/i.test(relative(root, path));
}

/** Like realpath, for a path whose end may not exist yet. */
export function resolveLinks(path: string, depth = 0): string {
  try {
    return realpathSync.native(path);
  } catch {
    const parent = dirname(path) === path ? path : resolveLinks(dirname(path), depth);
    const here = join(parent, basename(path));
    return depth < MAX_LINK_DEPTH && isLink(here) ? resolveLinks(resolve(parent, readlinkSync(here)), depth + 1) : here;
  }
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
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
