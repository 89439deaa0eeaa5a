import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { unescape as decodeUrl } from 'node:querystring';
import { join as joinWords } from 'shlex';
import { type Effects, effectsOf } from './shell-effects.ts';

// The names that the clients give their tools, in lower case.
const GEMINI_WRITERS = ['write_file', 'replace'];
const WRITERS = ['write', 'edit', 'multiedit', 'notebookedit', ...GEMINI_WRITERS];
const PATCHERS = ['apply_patch', 'patch'];
const SHELLS = ['bash', 'shell', 'run_shell_command', 'exec_command', 'monitor'];
const READERS = ['read', 'read_file', 'grep', 'grep_search'];
const SUBAGENTS = /^(task|agent|invoke_agent|workflow)$|spawn_agent/;

export interface ToolCall extends Effects {
  /** The writes that a file tool or a patch names. Unlike those of a shell command, they are certain. */
  edits: string[];
  /** What a file tool reads. */
  reads: string[];
  startsSubagent: boolean;
  command: string;
  /** Where the command runs. */
  dir: string;
  /** The tool's name and input, as the client gave them. */
  tool: string;
  input: Record<string, unknown>;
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
  const { writes, removals, git } = effectsOf(command, dir);
  const edits: string[] = [];
  if (WRITERS.includes(tool))
    edits.push(writtenFile(field('file_path', 'filePath', 'path', 'notebook_path'), tool, cwd));
  const patch = PATCHERS.includes(tool) ? field('command', 'patchText', 'input') : command;
  for (const [, action, path] of patch.matchAll(/^[ \t]*\*\*\* ((?:Add|Update|Delete) File|Move to):(.+)$/gm)) {
    edits.push(resolve(dir, path!.trim()));
    if (action === 'Delete File') removals.push(edits.at(-1)!);
  }
  const read = READERS.includes(tool) && field('file_path', 'filePath', 'path', 'dir_path');
  const reads = read ? [resolve(cwd, read.replace(/^~(?=\/)/, homedir))] : [];
  const startsSubagent = SUBAGENTS.test(tool);
  return {
    writes: [...writes, ...edits],
    edits,
    reads,
    removals,
    git,
    command,
    dir,
    startsSubagent,
    tool: toolName,
    input,
  };
}

/** The file that a file tool writes, given this name for it. */
function writtenFile(name: string, tool: string, cwd: string): string {
  if (!GEMINI_WRITERS.includes(tool)) return resolve(cwd, name.replace(/^~(?=\/)/, homedir));
  // Gemini CLI drops zero bytes, and the @ of a mention, and decodes a path as if it were a URL.
  const given = name.replaceAll('\0', '');
  const isMention = given.startsWith('@') && !existsSync(resolve(cwd, given.split('/')[0]!));
  const path = resolve(cwd, isMention ? given.replace(/^@\/*/, '') : given);
  if (tool === 'replace' && !isAbsolute(given) && !existsSync(path))
    throw new Error('The tool would search the project for that name. Give the full path.');
  return resolve(decodeUrl(path));
}
