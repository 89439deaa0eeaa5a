// Finds what a worker should deal with on its pull request: failed checks, reviews and comments.
import { lastLine, plainText } from '../../protocol/text.ts';
import { type CheckResult, failureLog, lineComments, type PullView } from './github.ts';

/** Only these authors reach a worker. Anyone can comment on a public repository, and a worker does what it is told. */
const TRUSTED = ['OWNER', 'MEMBER', 'COLLABORATOR'];
const FAILED = ['FAILURE', 'ERROR', 'TIMED_OUT', 'STARTUP_FAILURE'];
const LOG_LINES = 60;
const MAX_LENGTH = 8000;

/** Something on a pull request that its worker should deal with. */
interface Remark {
  key: string;
  isTrusted: boolean;
  /** A request for changes that has no text. Alone, it gives a worker nothing to do. */
  isWordless?: boolean;
  /** A function, because the log of a failed check takes a download. */
  text(): string;
}

export function remarksOn(root: string, url: string, view: PullView): Remark[] {
  const reviews = (view.reviews ?? []).filter(({ state }) => state !== 'PENDING');
  const summaries = reviews.filter(
    ({ state, body }) => body.trim() && ['CHANGES_REQUESTED', 'COMMENTED'].includes(state),
  );
  const decisions = reviews.filter(({ state }) => state !== 'COMMENTED');
  const latest = new Map(decisions.map((review) => [review.author.login, review]));
  const wordless = [...latest.values()].filter(({ state, body }) => state === 'CHANGES_REQUESTED' && !body.trim());
  // Every comment on a line belongs to a review.
  const comments = reviews.length > 0 ? lineComments(root, url) : [];
  return [
    ...failures(view, FAILED).map((check) => ({
      key: `${view.headRefOid} ${check.name ?? check.context}`,
      isTrusted: true,
      text: () => describeFailure(root, check),
    })),
    ...[...summaries, ...wordless].map(({ id, author, authorAssociation, body }) => ({
      key: `review ${id}`,
      isTrusted: TRUSTED.includes(authorAssociation),
      isWordless: !body.trim(),
      text: () => (body.trim() ? `${author.login} reviews:\n${clip(body)}` : `${author.login} asks for changes`),
    })),
    ...comments.map(({ id, user, author_association, path, line, original_line, diff_hunk, body }) => ({
      key: `comment ${id}`,
      isTrusted: TRUSTED.includes(author_association),
      text: () =>
        `${user?.login} on ${path}:${line ?? original_line ?? 1}\n> ${clip(lastLine(diff_hunk))}\n${clip(body)}`,
    })),
  ];
}

/** The checks that keep the pull request from being merged, whether or not a worker could mend them. */
export function redChecks(view: PullView): string[] {
  return failures(view, [...FAILED, 'CANCELLED', 'ACTION_REQUIRED']).map(({ name, context }) => name ?? context ?? '');
}

/**
 * Returns no failures while a job is running, so that all go to the worker together, with their logs. A job that waits
 * for a runner or an approval may never end, so it does not count as running.
 */
function failures({ statusCheckRollup }: PullView, kinds: string[]): CheckResult[] {
  const all = statusCheckRollup ?? [];
  const checks = all.filter((check) => !all.some((other) => replaces(other, check)));
  if (checks.some(({ status }) => status === 'IN_PROGRESS')) return [];
  return checks.filter(({ conclusion, state }) => kinds.includes(conclusion || state || ''));
}

/** GitHub lists every run of a job on a commit. Runs that overlap are for different events, and both count. */
function replaces(later: CheckResult, earlier: CheckResult): boolean {
  if (later.name !== earlier.name || later.workflowName !== earlier.workflowName || later.context !== earlier.context)
    return false;
  // gh gives the year 1 for a time that has not come.
  const [began, earlierBegan, earlierEnded] = [later.startedAt, earlier.startedAt, earlier.completedAt].map((time) =>
    Math.max(0, Date.parse(time ?? '') || 0),
  ) as [number, number, number];
  if (earlier.conclusion === 'CANCELLED') return later.conclusion !== 'CANCELLED' && !(began && began < earlierBegan);
  // A run that was skipped has tested nothing.
  return began > earlierBegan && began >= earlierEnded && later.conclusion !== 'SKIPPED';
}

function describeFailure(root: string, { name, context, detailsUrl, targetUrl }: CheckResult): string {
  const link = detailsUrl ?? targetUrl ?? '';
  // Each line begins with its job, its step and a time.
  const log = failureLog(root, link)
    ?.trimEnd()
    .split('\n')
    .slice(-LOG_LINES)
    .map((line) => line.replace(/^[^\t]*\t[^\t]*\t\S+Z /, ''));
  return `The check "${name ?? context}" failed. ${link}\n${clip(log?.join('\n') ?? '')}`.trim();
}

function clip(text: string): string {
  return plainText(text.length > MAX_LENGTH ? `${text.slice(0, MAX_LENGTH)}…` : text).trim();
}
