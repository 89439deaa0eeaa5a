import { isGlob, matchesGlob } from './glob.ts';
import { isWithin } from './inside.ts';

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
