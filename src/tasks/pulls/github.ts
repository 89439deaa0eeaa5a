// What crew asks of GitHub's command, `gh`. The fields are those of `gh pr view --json` and of the REST API.

import { attempt } from '../../base/attempt.ts';
import { findExecutable } from '../../base/executables.ts';
import { git } from '../../base/git.ts';
import { runProgram } from '../../base/run-program.ts';
import { CrewError, codeOf } from '../../protocol/errors.ts';
import { NETWORK } from '../worktrees/base.ts';

const NO_GH =
  'Merging by pull request needs gh, which is not on PATH. Install it from https://cli.github.com, and run: gh auth login';

/** A check run has the fields up to `detailsUrl`, and a commit status the others. */
export interface CheckResult {
  name?: string;
  workflowName?: string;
  startedAt?: string;
  completedAt?: string;
  status?: string;
  conclusion?: string;
  detailsUrl?: string;
  context?: string;
  state?: string;
  targetUrl?: string;
}

export interface PullView {
  state: 'OPEN' | 'CLOSED' | 'MERGED';
  headRefOid: string;
  mergeable: string;
  mergeCommit: { oid: string } | null;
  statusCheckRollup: CheckResult[] | null;
  reviews: { id: string; author: { login: string }; authorAssociation: string; state: string; body: string }[] | null;
}

interface LineComment {
  id: number;
  user: { login: string } | null;
  author_association: string;
  path: string;
  /** Null once the line has changed. */
  line: number | null;
  original_line: number | null;
  diff_hunk: string;
  body: string;
}

export function pullRequestFaults(root: string, remote: string): string[] {
  return [
    ...(findExecutable('gh', process.env, root) ? [] : [NO_GH]),
    ...(remotesOf(root).includes(remote)
      ? []
      : [`This repository has no remote named ${remote}. Add it, or mend remote in the configuration.`]),
  ];
}

/**
 * Returns the pull request's URL. If the branch has an open one already, the text goes there as a comment, so this is
 * safe to repeat.
 */
export function openPull(
  root: string,
  remote: string,
  pull: { base: string; head: string; title: string; body: string },
): string {
  // Among several remotes gh prefers `upstream`. With one, it is better at reading the address, which may be an SSH alias.
  const repo = remotesOf(root).length > 1 ? ['--repo', git(root, ['config', '--get', `remote.${remote}.url`])] : [];
  const ends = [...repo, '--base', pull.base, '--head', pull.head];
  try {
    const printed = gh(root, ['pr', 'create', ...ends, '--title', pull.title, '--body-file', '-'], pull.body);
    const url = /^https?:\S+\/pull\/\d+$/m.exec(printed);
    if (!url) throw new CrewError('gh pr create printed no address.', 'unreachable');
    return url[0];
  } catch (error) {
    const list = ['pr', 'list', ...ends, '--state', 'open', '--json', 'url,isCrossRepository,body'];
    const open = parse<{ url: string; isCrossRepository: boolean; body: string }[]>(
      attempt(() => gh(root, list)) ?? '[]',
    );
    // A fork may have a branch of the same name.
    const own = open.find((each) => !each.isCrossRepository);
    if (!own) throw error;
    if (own.body !== pull.body) commentOn(root, own.url, `# ${pull.title}\n\n${pull.body}`);
    return own.url;
  }
}

export function commentOn(root: string, url: string, body: string): void {
  gh(root, ['pr', 'comment', url, '--body-file', '-'], body);
}

export function viewPull(root: string, url: string): PullView {
  const fields = 'state,headRefOid,mergeable,mergeCommit,statusCheckRollup,reviews';
  return parse(gh(root, ['pr', 'view', url, '--json', fields]));
}

/** `gh pr view` leaves out comments on lines. */
export function lineComments(root: string, url: string): LineComment[] {
  const { host, pathname } = new URL(url);
  const endpoint = `repos${pathname.replace(/\/pull\/(\d+)$/, '/pulls/$1')}/comments`;
  // One comment on each line of output, because versions of gh differ in how they join pages.
  const lines = gh(root, ['api', endpoint, '--hostname', host, '--paginate', '--jq', '.[]']).split('\n');
  return lines.filter(Boolean).flatMap((line) => parse<LineComment>(line));
}

/** Only GitHub Actions has logs to give. */
export function failureLog(root: string, detailsUrl: string): string | undefined {
  const [, repo, job] = /^https:\/\/(\S+)\/actions\/runs\/\d+\/jobs?\/(\d+)/.exec(detailsUrl) ?? [];
  return repo && job && attempt(() => gh(root, ['run', 'view', '--repo', repo, '--job', job, '--log-failed']));
}

const remotesOf = (root: string) => git(root, ['remote']).split('\n');

function gh(cwd: string, args: string[], input = ''): string {
  const env = { ...process.env, GH_PROMPT_DISABLED: '1', GH_FORCE_TTY: undefined, CLICOLOR_FORCE: undefined };
  const { status, stdout, stderr, error } = runProgram('gh', args, { ...NETWORK, cwd, env, input });
  if (status === 0) return stdout;
  if (codeOf(error) === 'ENOENT') throw new CrewError(NO_GH, 'unreachable');
  throw new CrewError(`gh ${args.slice(0, 2).join(' ')} failed: ${stderr.trim() || error?.message}`, 'unreachable');
}

function parse<T>(json: string): T {
  try {
    return JSON.parse(json) as T;
  } catch {
    throw new CrewError('gh answered with something that is not JSON.', 'unreachable');
  }
}
