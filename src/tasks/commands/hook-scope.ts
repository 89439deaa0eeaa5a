// `crew hook scope`, for a client that crew did not start. It always exits 0; a refusal is one line of JSON.

import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { decodeText } from '../../base/files.ts';
import { CONFIG_FILE } from '../../project/config/config.ts';
import { findProject } from '../../project/project.ts';
import type { Command, Words } from '../../protocol/command.ts';
import { messageOf } from '../../protocol/errors.ts';
import { escapeControls } from '../../protocol/text.ts';
import { currentTaskName, objectToWrite } from '../gate/write-guard.ts';
import { findTask, openRepository } from '../task.ts';

type HookEvent = { cwd?: string; tool_input?: { file_path?: string; notebook_path?: string } };

let hasTask = Boolean(process.env.CREW_TASK);

export default {
  summary: "Refuse a write outside a task's files (a client's hook)",
  topic: 'For agents',
  params: {},

  async perform() {
    try {
      return refuse(judge());
    } catch (error) {
      // With a task, an error must not switch the guard off. Without a task, an error must not block the write.
      return hasTask ? refuse(`The write could not be checked against your task: ${messageOf(error)}`) : {};
    }
  },
} satisfies Command;

function judge(): string | undefined {
  const event = attempt((): HookEvent => JSON.parse(decodeText(readFileSync(0))));
  const cwd = event?.cwd ?? process.cwd();
  const project = findProject(cwd, process.env);
  const current = currentTaskName(project, cwd);
  if (!current || (current.branch && !existsSync(join(project.root, CONFIG_FILE)))) return undefined;
  hasTask = !current.branch;
  const repository = openRepository(project);
  hasTask ||= Boolean(current.branch?.startsWith(repository.config.branchPrefix));
  const task = findTask(repository, current.name);
  if (current.branch && current.branch !== task.terms.branch) return undefined;
  if (!event) throw new Error('its input is not JSON.');
  const path = event.tool_input?.file_path ?? event.tool_input?.notebook_path;
  return path === undefined ? undefined : objectToWrite(task, resolve(cwd, path));
}

function refuse(reason: string | undefined): Words {
  const hookSpecificOutput = {
    hookEventName: 'PreToolUse',
    permissionDecision: 'deny',
    permissionDecisionReason: reason,
  };
  return reason ? { out: `${escapeControls(JSON.stringify({ hookSpecificOutput }))}\n` } : {};
}
