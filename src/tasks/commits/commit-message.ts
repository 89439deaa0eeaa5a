// Words the message of a task's commit.
import { git } from '../../base/git.ts';
import { filesOf } from '../gate/scope.ts';
import type { Task } from '../task.ts';
import { forkPoint } from '../worktrees/base.ts';
import { allowedScopes, commitFaults } from './convention.ts';

/** The messages for a task's commit, best first. A hook may want a convention that crew was not told of. */
export function messagesFor(task: Task): string[] {
  const { record, terms, config, project } = task;
  if (record.message) return [record.message];
  const branch = `refs/heads/${terms.branch}`;
  const [firstCommit = ''] = subjectsBetween(project.root, forkPoint(task, project.root, branch), branch);
  const titleFits = commitFaults(terms.title, config, project.root).length === 0;
  return [titleFits ? terms.title : '', conventional(task), firstCommit].filter(Boolean);
}

/** The subjects of these commits, oldest first. */
export function subjectsBetween(dir: string, from: string, to: string): string[] {
  const log = ['log', '--reverse', '--no-merges', '--no-show-signature', '--format=%s', `${from}..${to}`, '--'];
  return git(dir, log).split('\n').filter(Boolean);
}

/** The title as `type(scope): summary`. */
function conventional(task: Task): string {
  const { terms, config, project } = task;
  const { types, subjectMax, requireScope } = config.commit;
  const type = [/^\w*/.exec(terms.title)![0].toLowerCase(), 'feat'].find((word) => types.includes(word)) ?? types[0];
  const summary = terms.title.replace(/^[A-Z](?![A-Z])/, (first) => first.toLowerCase());
  const scope = requireScope ? `(${scopeOf(task, allowedScopes(config, project.root))})` : '';
  return `${type}${scope}: ${summary}`.slice(0, subjectMax).replace(/[.\s]+$/, '');
}

function scopeOf(task: Task, allowed: string[]): string {
  const words = filesOf(task).flatMap((entry) => entry.toLowerCase().match(/[a-z\d_-]+/g) ?? []);
  return words.find((word) => allowed.includes(word)) ?? allowed[0] ?? words[0] ?? task.id;
}
