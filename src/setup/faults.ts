// Finds what is wrong with a project's task loop, for `crew doctor`.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { commitOf } from '../base/git.ts';
import { CONFIG_FILE, inspectConfig, statusesOf } from '../project/config/config.ts';
import type { Project } from '../project/project.ts';
import { BLIND_GATE } from '../protocol/tasks.ts';
import { pullRequestFaults } from '../tasks/pulls/github.ts';
import { listTasks } from '../tasks/task.ts';
import { isBlind } from '../tasks/trust.ts';
import { missingHooks } from './git-hooks.ts';

/** Undefined when the project has no configuration. */
export function taskLoopFaults(project: Project): string[] | undefined {
  const { config, exists, faults, unknownKeys } = inspectConfig(project);
  if (!exists) return undefined;
  const { root } = project;
  const missing = (what: string, path: string) =>
    existsSync(resolve(root, path)) ? [] : `${what} ${path} does not exist.`;
  const { tasks, faults: unreadable } = listTasks({ project, config });
  const statuses = statusesOf(config);
  const hasBase =
    commitOf(root, `refs/heads/${config.baseBranch}`) ?? commitOf(root, `refs/remotes/origin/${config.baseBranch}`);
  const needed = [config.commit.enforce && 'commit-msg', config.preCommit.length > 0 && 'pre-commit'];
  return [
    ...[...faults.map((fault) => `${fault}.`), ...unknownKeys].map((fault) => `${CONFIG_FILE}: ${fault}`),
    ...(['project', 'verify'] as const).flatMap((key) =>
      config[key] || (key === 'verify' && config.checks.length > 0) ? [] : `${CONFIG_FILE}: ${key} is not set.`,
    ),
    isBlind(project, config.verify) ? `${BLIND_GATE} Mend verify or the tests, then run crew init again.` : [],
    hasBase ? [] : `The base branch ${config.baseBranch} does not exist.`,
    ...config.scopes.fromDir.map((dir) => missing('The source folder', dir)),
    config.landing === 'pull-request' ? pullRequestFaults(root, config.remote) : [],
    missing('The tasks folder', config.tasksDir),
    missing('The project brief', config.projectBrief),
    missingHooks(project)
      .filter((name) => needed.includes(name))
      .map((name) => `No git hook calls crew ${name}. Run: crew init --only hooks`),
    ...unreadable,
    ...tasks.flatMap(({ path, record: { status } }) =>
      statuses.includes(status) ? [] : `${path}: status: is ${status}, not one of ${statuses.join(', ')}.`,
    ),
  ].flat();
}
