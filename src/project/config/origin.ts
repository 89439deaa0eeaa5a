import { dirname, join } from 'node:path';
import { tryGit } from '../../base/git.ts';
import { resolveLinks } from '../../base/inside.ts';
import { findCheckout, type Project } from '../project.ts';

/** Matches a plain commit in the reflog. An amended commit or a merge may hold the work of someone else. */
const OWN_COMMIT = /^(\w+) commit(?: \(initial\))?:/gm;

/**
 * Whether every commit that changed `file` (or, by default, any file) was made in the main checkout, and did not come
 * from a clone or a pull. The evidence is git's reflog, which is never cloned. In doubt the answer is no.
 */
export function wasWrittenHere({ root }: Project, file?: string): boolean {
  const path = file && join(root, file);
  // A file behind a link or in a submodule has its history under another name.
  if (path && (resolveLinks(path) !== path || findCheckout(dirname(path))?.dir !== root)) return false;
  // macOS also opens a file whose committed name has different letter case.
  const changes = tryGit(root, ['rev-list', 'HEAD', '--', file ? `:(icase)${file}` : '.'], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  const reflog = tryGit(root, ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--']);
  const own = new Set([...reflog.out.matchAll(OWN_COMMIT)].map(([, commit]) => commit));
  return changes.ok && changes.out.split('\n').every((commit) => !commit || own.has(commit));
}
