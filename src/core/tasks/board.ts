import { readFileSync, writeFileSync } from 'node:fs';
import { type Card, isFinished, type TaskInfo } from '../../protocol/tasks.ts';
import { oneLine } from '../../protocol/text.ts';
import { statusesOf } from '../config/config.ts';
import { checkoutOf, commitOf, git, isAncestor } from '../git.ts';
import { shortHash } from '../paths.ts';
import { staleness } from './gate.ts';
import { changedBetween, forkPoint } from './scope.ts';
import { holdOf, isNamed, roundLimit } from './steps.ts';
import { essenceOf, needsApprovalAgain, type Repository, type Task } from './task.ts';
import { writablePath } from './transitions.ts';

const MAX_DIFF_LENGTH = 8 * 1024 * 1024;

export function describeTask(task: Task, tasks: Task[]): TaskInfo {
  const { id, path, terms, record } = task;
  const [waitsFor, note = ''] = nextStep(task, tasks);
  return {
    id,
    title: terms.title,
    status: record.status,
    branch: terms.branch,
    rounds: record.rounds,
    merged: Boolean(record.merged),
    env: terms.env,
    path,
    note: oneLine(note),
    waitsFor,
  };
}

function nextStep(task: Task, tasks: Task[]): [TaskInfo['waitsFor'], note?: string] {
  const { status, merged, question, blocked, deploy, verdict, isDropped, isHandedOver, crewing } = task.record;
  const env = status.slice('pending-'.length);
  if (merged && deploy?.state === 'queued') return ['deploy', `its deploy is queued: ${deploy.note}`];
  if (merged) return status === 'done' ? [null] : ['proof', `to be proven on ${env}`];
  if (isDropped) return [null, 'dropped'];
  if (status === 'draft') return ['approval'];
  if (needsApprovalAgain(task)) return ['approval', 'its spec or commands changed after approval'];
  if (status === 'blocked') return ['unblocking', blocked?.reason];
  const dropped =
    status === 'approved' &&
    tasks.find((other) => other.record.isDropped && task.terms.after.some((name) => isNamed(other, name)));
  if (dropped) return ['approval', `it comes after task ${dropped.id}, which was dropped`];
  if (question) return ['answer', question.text];
  if (isFinished(status))
    return verdict?.kind === 'pass' ? ['merge', 'ready to merge'] : [status === 'done' ? null : 'proof'];
  if (!crewing && task.record.revision > 0 && (status === 'building' || status === 'review'))
    return [null, `no agent; next is crew ${status === 'review' ? 'verdict' : 'done or crew run'}`];
  return [
    null,
    isHandedOver ? 'at the gate' : crewing && status === 'approved' ? (holdOf(task, tasks) ?? 'queued') : '',
  ];
}

/** With the task's next approval in view, its terms are the proposed ones. */
export function cardOf(task: Task, tasks: Task[]): Card {
  const { project, record } = task;
  const info = describeTask(task, tasks);
  const terms = (info.waitsFor === 'approval' && task.proposed) || task.terms;
  const head = record.merged ?? commitOf(project.root, `refs/heads/${terms.branch}`);
  const from = head && (record.merged ? `${head}^` : forkPoint(task, project.root, head));
  const changed = from ? changedBetween(task, project.root, from, head) : [];
  const excluded = terms.bookkeeping.map((path) => `:(exclude,literal)${path}`);
  const diff = from
    ? git(project.root, ['diff-tree', '-p', '--find-renames', from, head, '--', '.', ...excluded], {
        env: { GIT_LITERAL_PATHSPECS: '0' },
      })
    : '';
  const stale =
    info.waitsFor === 'merge' && checkoutOf(project, terms.branch)
      ? staleness(task, record.verdict!.commit)
      : undefined;
  return {
    ...info,
    ...(stale && { stale, note: 'not ready to merge' }),
    ...{ terms: { ...terms, files: [...terms.files, ...(record.granted ?? [])] }, seen: fingerprint(task), changed },
    ...{ question: record.question, gate: record.gate, verdict: record.verdict },
    hasBaseMoved: Boolean(
      head &&
        !record.merged &&
        commitOf(project.root, `refs/heads/${terms.base}`) &&
        !isAncestor(project.root, `refs/heads/${terms.base}`, head),
    ),
    diff:
      diff.length > MAX_DIFF_LENGTH
        ? `${diff.slice(0, MAX_DIFF_LENGTH)}\n… The rest is too long to show. See git diff ${terms.base}...${terms.branch}`
        : diff,
  };
}

/** What a decision of the person's is about. */
export function fingerprint({ proposed, terms, record }: Task): string {
  return shortHash(
    JSON.stringify([essenceOf(proposed ?? terms), record.stamp?.commit, record.verdict, record.question]),
  );
}

/** Those that wait on the person come first, then those in flight. */
export function inBoardOrder(infos: TaskInfo[]): TaskInfo[] {
  const rank = ({ status, waitsFor }: TaskInfo) =>
    waitsFor ? 0 : ({ building: 1, review: 1, approved: 2, done: 3 }[status] ?? 4);
  return infos.toSorted((a, b) => rank(a) - rank(b) || Number(a.id) - Number(b.id));
}

export function writeBoard({ project, config }: Repository, tasks: Task[], infos: TaskInfo[]): void {
  const branches = new Set(
    git(project.root, ['for-each-ref', '--format=%(refname:lstrip=2)', 'refs/heads']).split('\n'),
  );
  const statuses = statusesOf(config);
  const limits = new Map(tasks.map((task) => [task.id, roundLimit(task)]));
  const text = (value: string) => oneLine(value).replace(/[\\|*_`<[]/g, '\\$&');
  const row = ({ id, title, status, env, branch, merged }: TaskInfo) => {
    const state = `\`${oneLine(status).replace(/[`|]/g, '')}\`${merged ? ' merged' : ''}${statuses.includes(status) ? '' : ' *(unknown)*'}`;
    const isGone = !branches.has(branch) && !['draft', 'approved'].includes(status);
    return `| ${id} | ${text(title)} | ${state} | ${text(env ?? '')} | ${text(branch)}${isGone ? ' *(gone)*' : ''} |`;
  };
  const bullet = ({ id, title, status, note, rounds, waitsFor }: TaskInfo) =>
    `- **${id} ${text(title)}** — ${[status, note, !waitsFor && rounds > 0 && `round ${rounds}/${limits.get(id)}`].flatMap((part) => (part ? text(part) : [])).join(', ')}`;
  const section = (title: string, members: TaskInfo[]) => [
    '',
    `## ${title}`,
    '',
    ...(members.length > 0 ? members.map(bullet) : ['Nothing.']),
  ];
  const lines = [
    ...['# Board', '', 'Generated by `crew board`. Edits here are overwritten.', ''],
    ...['| id | task | status | env | branch |', '|---|---|---|---|---|', ...infos.map(row)],
    ...section(
      'Waiting on you',
      infos.filter(({ waitsFor }) => waitsFor),
    ),
    ...section(
      'In flight',
      infos.filter(({ waitsFor, status }) => !waitsFor && ['building', 'review', 'approved'].includes(status)),
    ),
  ];
  const path = writablePath(project.root, `${config.tasksDir}/BOARD.md`);
  const board = `${lines.join('\n')}\n`;
  if (readFileSync(path, { encoding: 'utf8', flag: 'a+' }) !== board) writeFileSync(path, board);
}
