import { dirname, join } from 'node:path';
import { tryGit } from '../../base/git.ts';
import { resolveLinks } from '../../base/inside.ts';
import { findCheckout, type Project } from '../project.ts';

/** In the reflog. An amended commit or a merge may hold someone else's work. */
const OWN_COMMIT = /^(\w+) commit(?: \(initial\))?:/gm;

/**
 * Whether no clone or pull had a part in a file of the main checkout, or without one in any file: each commit that
 * changed it was made there. git's reflog tells, and that never travels. In doubt the answer is no.
 */
export function wasWrittenHere({ root }: Project, file?: string): boolean {
  const path = file && join(root, file);
  // Behind a link or in a submodule, it has its history under another name.
  if (path && (resolveLinks(path) !== path || findCheckout(dirname(path))?.dir !== root)) return false;
  // macOS also finds a file that was committed in other letters.
  const changes = tryGit(root, ['rev-list', 'HEAD', '--', file ? `:(icase)${file}` : '.'], {
    env: { GIT_LITERAL_PATHSPECS: '0' },
  });
  const reflog = tryGit(root, ['log', '--walk-reflogs', '--no-show-signature', '--format=%H %gs', 'HEAD', '--']);
  const own = new Set([...reflog.out.matchAll(OWN_COMMIT)].map(([, commit]) => commit));
  return changes.ok && changes.out.split('\n').every((commit) => !commit || own.has(commit));
}
