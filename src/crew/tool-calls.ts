import { resolve } from 'node:path';
import { join as joinWords } from 'shlex';
import { type Effects, effectsOf } from './roles/shell-effects.ts';

// The names that the clients give their tools, in lower case.
const WRITERS = ['write', 'edit', 'multiedit', 'notebookedit', 'write_file', 'replace'];
const PATCHERS = ['apply_patch', 'patch'];
const SHELLS = ['bash', 'shell', 'run_shell_command', 'exec_command'];
const SUBAGENTS = /^(task|agent|invoke_agent|workflow)$|spawn_agent/;

export interface ToolCall extends Effects {
  /** Those of the writes that a file tool names, which are certain. */
  edits: string[];
  startsSubagent: boolean;
  command: string;
}

/** What a client's tool call would do, in terms that every client shares. */
export function describeToolCall(toolName: string, input: Record<string, unknown>, cwd: string): ToolCall {
  const tool = toolName.toLowerCase();
  const field = (...names: string[]) => {
    const value = names.map((name) => input[name]).find(Boolean) ?? '';
    return Array.isArray(value) ? joinWords(value.map(String)) : String(value);
  };
  const command = SHELLS.includes(tool) ? field('command', 'cmd') : '';
  const dir = resolve(cwd, field('workdir', 'dir_path'));
  const { writes, git } = effectsOf(command, dir);
  const edits: string[] = [];
  if (WRITERS.includes(tool)) edits.push(resolve(cwd, field('file_path', 'filePath', 'path', 'notebook_path')));
  const patch = PATCHERS.includes(tool) ? field('command', 'patchText', 'input') : command;
  for (const [, path] of patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm))
    edits.push(resolve(dir, path!.trim()));
  return { writes: [...writes, ...edits], edits, git, command, startsSubagent: SUBAGENTS.test(tool) };
}
