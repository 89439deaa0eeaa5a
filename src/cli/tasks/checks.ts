import { attempt } from '../../base/attempt.ts';
import { findExecutable } from '../../base/executables.ts';
import { readText } from '../../base/files.ts';
import { commitOf } from '../../base/git.ts';
import { findCheckout } from '../../project/project.ts';
import { CrewError, EXIT } from '../../protocol/errors.ts';
import { lines, table } from '../../protocol/table.ts';
import { describeConflict } from '../../protocol/tasks.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { writeBoard } from '../../tasks/board/board-file.ts';
import { readBoard } from '../../tasks/board/board-index.ts';
import { needsApprovalAgain } from '../../tasks/changed-terms.ts';
import { commitFaults } from '../../tasks/commits/convention.ts';
import { runPreCommit } from '../../tasks/commits/pre-commit.ts';
import { gate, requireStamp } from '../../tasks/gate/gate.ts';
import {
  changedBetween,
  commentWarning,
  judgeScope,
  requireFiles,
  stateOf,
  worktreeOf,
} from '../../tasks/gate/scope.ts';
import { listTasks } from '../../tasks/task.ts';
import { specTemplate } from '../../tasks/template.ts';
import { logEvent } from '../../tasks/transitions.ts';
import { markUnseen, openDemands } from '../../tasks/trust.ts';
import { collisionsOf } from '../../tasks/worktrees/collisions.ts';
import { conflictsAmong } from '../../tasks/worktrees/conflicts.ts';
import { forkPoint } from '../../tasks/worktrees/fork-point.ts';
import type { TaskHandlers } from './context.ts';

const here = (root: string) => findCheckout(process.cwd())?.dir ?? root;

/** The commands that look and judge. */
export const checkHandlers = {
  'spec-template': (_, context) => ({ out: specTemplate(context) }),

  scope({ task: name, base }, { find }) {
    const task = find(name);
    requireFiles(task);
    const dir = worktreeOf(task);
    const from = base === undefined ? forkPoint(task, dir) : commitOf(dir, base);
    if (!from) throw new CrewError(`"${base}" is not a commit.`);
    const state = stateOf(task, dir);
    const { changed, strays } = judgeScope(task, changedBetween(task, dir, from, state.head), state);
    const warning = commentWarning(task, dir, from, changed, state);
    const out =
      strays.length > 0
        ? `Outside the files of task ${task.id}:\n${lines(strays)}`
        : `${plural(changed.length, 'changed file')}, all in scope.\n`;
    return {
      value: { changed, strays, warning: warning ?? null },
      out,
      note: warning,
      exitCode: strays.length > 0 ? EXIT.failed : 0,
    };
  },

  async gate({ task: name, check }, { find, caller, progress }) {
    const found = find(name);
    if (check) {
      const commit = requireStamp(found);
      return { value: { ok: true, commit }, out: `The gate passed on this code (${commit.slice(0, 10)}).\n` };
    }
    const { task, result } = await gate(found, caller.name, progress);
    const remark = needsApprovalAgain(task) ? '\nThe approved terms were used. The edited ones need crew approve.' : '';
    const value = { ...result, commit: task.record.stamp?.commit ?? null };
    return {
      value,
      out: `The gate ${result.ok ? 'passed' : 'failed'}.\n`,
      note: result.output + remark,
      exitCode: result.ok ? 0 : EXIT.failed,
    };
  },

  board(_, context) {
    const { infos, conflicts, faults } = readBoard(context);
    const warnings = conflicts.map(describeConflict);
    writeBoard(context, infos, warnings);
    const rows = infos.map(({ id, title, status, merged, note }) => [
      id,
      merged ? `${status}, merged` : status,
      title.slice(0, 60),
      note,
    ]);
    const empty = rows.length + faults.length === 0 ? 'No tasks. Write one with crew spec TITLE.' : '';
    return {
      value: infos,
      out:
        (rows.length > 0 ? table([['ID', 'STATUS', 'TASK', ''], ...rows]) : '') +
        lines(warnings.map((text) => `! ${text}`)),
      note: faults.join('\n') || empty,
      exitCode: faults.length > 0 ? EXIT.failed : 0,
    };
  },

  conflicts(_, context) {
    const conflicts = conflictsAmong(context, listTasks(context).tasks);
    return {
      value: conflicts,
      out: lines(conflicts.map(describeConflict)),
      note: conflicts.length > 0 ? '' : 'No two live branches conflict.',
    };
  },

  collisions({ task }, { find, project }) {
    const hits = collisionsOf(find(task), here(project.root));
    return {
      value: hits,
      out: hits
        .map(({ branch, commit, subject, path }) => `${branch}  ${commit} ${oneLine(subject)}  [${oneLine(path)}]\n`)
        .join(''),
    };
  },

  preflight({ env: wanted }, { config, project }) {
    const names = Object.keys(config.environments);
    const name = names.find((known) => known.toLowerCase() === (wanted ?? known).toLowerCase());
    if (!name)
      throw new CrewError(
        `There is no environment${wanted ? ` "${wanted}"` : ''}. The configuration has: ${names.join(', ') || 'none'}.`,
      );
    const { proves, requires, reachableFromAgents: reachable, note } = config.environments[name]!;
    const missing = [...requires, ...(config.deploy?.requires ?? [])].filter(
      (tool) => !findExecutable(tool, process.env, project.root),
    );
    const { verify, prepare } = config;
    const facts = [
      `${name} proves: ${proves.join(', ')}`,
      `verify: ${verify || 'not set'}`,
      `prepare: ${prepare.join(' && ') || 'nothing'}`,
      ...missing.map((tool) => `missing: ${tool}`),
    ];
    const unreachable = `Agents cannot reach ${name}, so its tasks end at pending-${name}. ${note ?? ''}`;
    return {
      value: { env: name, proves, reachable, missing, verify, prepare },
      out: lines(facts),
      note: reachable ? '' : unreachable,
      exitCode: reachable ? 0 : EXIT.unreachable,
    };
  },

  log: ({ task, event }, { find }) => ({ value: logEvent(find(task), event) ?? null }),

  'commit-msg'({ file }, { config, project }) {
    const message = readText(file);
    if (message === undefined) throw new CrewError(`There is no file ${file}.`);
    const faults = commitFaults(message, config, here(project.root));
    return faults.length > 0
      ? {
          note: `crew: This commit message breaks the convention:\n${faults.map((fault) => `- ${fault}`).join('\n')}`,
          exitCode: EXIT.failed,
        }
      : {};
  },

  'pre-commit'(_, { config, project, caller }) {
    // Once committed here, an agent's edit of the configuration would pass for the person's own.
    if (caller.kind !== 'person' && here(project.root) === project.root)
      attempt(() =>
        markUnseen(
          project,
          openDemands({ project, config }).map(({ value }) => value),
        ),
      );
    const { ok, report } = runPreCommit({ project, config }, here(project.root));
    return { note: report, exitCode: ok ? 0 : EXIT.failed };
  },
} satisfies Partial<TaskHandlers>;
