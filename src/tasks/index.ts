// The task loop as a library: `import { findTask, gate } from 'crewmux'`. It needs only files and git.

export { readConfig, statusesOf } from '../project/config/config.ts';
export { configSchema } from '../project/config/json-schema.ts';
export type { Config } from '../project/config/shape.ts';
export { findProject, type Project } from '../project/project.ts';
export { CrewError } from '../protocol/errors.ts';
export type { Card, TaskInfo, TaskRecord, Terms } from '../protocol/tasks.ts';
export { approve } from './approval.ts';
export { describeTask } from './board/board.ts';
export { cardOf } from './board/card.ts';
export { commitFaults } from './commits/convention.ts';
export { dispatch } from './dispatch.ts';
export type { GateResult } from './gate/commands.ts';
export { gate, requireStamp } from './gate/gate.ts';
export { isInScope } from './gate/scope.ts';
export { objectToWrite } from './gate/write-guard.ts';
export { close, undo } from './merge/landing.ts';
export { newSpec } from './new-spec.ts';
export { syncPull } from './pulls/sync.ts';
export { giveVerdict, openRound } from './steps.ts';
export { findTask, listTasks, openRepository, type Repository, type Task } from './task.ts';
export { parseTaskFile } from './task-file.ts';
export { type Collision, collisionsOf } from './worktrees/collisions.ts';
