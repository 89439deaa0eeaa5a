// Adds crew's hooks to Claude Code's settings files and removes them again, leaving the rest of each file as it is.
import { mkdirSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, findNodeAtLocation, type JSONPath, modify, parseTree } from 'jsonc-parser';
import * as z from 'zod/mini';
import { attempt } from '../base/attempt.ts';
import { readBounded, saveFile } from '../base/files.ts';
import { writablePath } from '../base/inside.ts';
import { parseLooseJson } from '../base/json.ts';
import { stateHome } from '../base/paths.ts';
import { Stored } from '../base/stored.ts';
import type { Project } from '../project/project.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { LIMITS } from '../protocol/limits.ts';
import type { Environment } from '../protocol/wire.ts';

export const CLAUDE_SETTINGS = '.claude/settings.json';

/** Hooks that are installed and removed together. */
interface HookSet {
  title: string;
  /** The part of the command that marks a hook as one of these. */
  tag: string;
  hook: { type: 'command'; command: string; timeout: number };
  events: Record<string, { matcher?: string }>;
  /** The name of the file that records what installing changed. */
  receipt: string;
}

/** One of Claude Code's settings files. */
interface SettingsFile {
  label: string;
  path: string;
  /** Makes the file's folder, and returns the path to write to. */
  prepare(): string;
  receiptDir: string;
}

/** A file's whole text, which is undefined where there is no file. */
export interface Change {
  before: string | undefined;
  after: string | undefined;
}

export const SCOPE_HOOK: HookSet = {
  title: 'the scope hook',
  tag: 'crew hook scope',
  // Does nothing for a colleague who has not installed crew.
  hook: { type: 'command', command: 'command -v crew >/dev/null || exit 0; crew hook scope', timeout: 10 },
  events: { PreToolUse: { matcher: 'Edit|Write|NotebookEdit' } },
  receipt: 'scope-hook.json',
};

export const OFFICE_HOOKS: HookSet = {
  title: "the Office's hooks",
  tag: 'crew hook office',
  // Does nothing for a colleague who has no crew, or an older version.
  hook: { type: 'command', command: 'crew hook office >/dev/null 2>&1 || true', timeout: 3 },
  events: {
    UserPromptSubmit: {},
    PreToolUse: { matcher: 'Agent|Task' },
    PostToolUse: { matcher: 'Write|Edit|MultiEdit' },
    // PostToolUse of the Agent tool is no use here: for a background subagent it fires when the subagent starts.
    SubagentStop: {},
    Stop: {},
    SessionEnd: {},
  },
  receipt: 'office-hooks.json',
};

/** A receipt holds the part of the file that installing changed, so that removing can restore the exact bytes. */
const receiptSchema = z.optional(z.object({ before: z.string(), after: z.string(), wasMissing: z.boolean() }));

type Settings = { hooks?: Record<string, { hooks?: { command?: string }[] }[]> } | undefined;

export function projectClaudeSettings({ root, stateDir }: Project): SettingsFile {
  const prepare = () => writablePath(root, CLAUDE_SETTINGS);
  return { label: CLAUDE_SETTINGS, path: join(root, CLAUDE_SETTINGS), prepare, receiptDir: stateDir };
}

/** Claude Code's settings for every project. */
export function personalClaudeSettings(env: Environment): SettingsFile {
  const dir = env.CLAUDE_CONFIG_DIR || join(env.HOME || homedir(), '.claude');
  const path = join(dir, 'settings.json');
  const prepare = () => {
    mkdirSync(dir, { recursive: true });
    return path;
  };
  return { label: path, path, prepare, receiptDir: stateHome(env) };
}

export function installScopeHook(project: Project): string {
  try {
    return addHooks(SCOPE_HOOK, projectClaudeSettings(project), false)
      ? `Added the scope hook to ${CLAUDE_SETTINGS}.`
      : '';
  } catch (error) {
    return `Left ${CLAUDE_SETTINGS} alone, because ${messageOf(error)}.`;
  }
}

/** Returns the change, also in a dry run. Undefined when the hooks are there already. */
export function addHooks(set: HookSet, file: SettingsFile, isDryRun: boolean): Change | undefined {
  const before = readRaw(file);
  if (before?.includes(set.tag)) return undefined;
  let after = before ?? '';
  parse(after);
  for (const [event, group] of Object.entries(set.events))
    after = edit(after, ['hooks', event, -1], { ...group, hooks: [set.hook] });
  if (!isDryRun) {
    mkdirSync(file.receiptDir, { recursive: true, mode: 0o700 });
    receiptFile(set, file).save({ ...difference(before ?? '', after), wasMissing: before === undefined });
    saveFile(file.prepare(), after);
  }
  return { before, after };
}

/** Returns the change, also in a dry run. Other edits made to the file since the install are kept. */
export function removeHooks(set: HookSet, file: SettingsFile, isDryRun: boolean): Change | undefined {
  const text = readRaw(file);
  if (!text?.includes(set.tag)) return undefined;
  try {
    parse(text);
  } catch (error) {
    throw new CrewError(`Cannot take ${set.title} out of ${file.label}, because ${messageOf(error)}.`, 'failed');
  }
  const receipt = receiptFile(set, file).value;
  const stripped = Object.keys(set.events).reduce((rest, event) => withoutHook(rest, event, set), text);
  const restored = receipt && text.replace(receipt.after, () => receipt.before);
  const result =
    restored !== undefined && !restored.includes(set.tag) && meansTheSame(restored, stripped) ? restored : stripped;
  if (result === text) return undefined;
  const after = receipt?.wasMissing && /^\s*(\{\s*\})?\s*$/.test(result) ? undefined : result;
  if (!isDryRun) {
    if (after === undefined) rmSync(file.prepare());
    else saveFile(file.prepare(), after);
    rmSync(receiptPath(set, file), { force: true });
  }
  return { before: text, after };
}

/** Describes each set that is removed. The newest set goes first, so that each receipt still matches the text. */
export function removeHookSets(sets: HookSet[], file: SettingsFile, isDryRun: boolean): string[] {
  const installedAt = (set: HookSet) => statSync(receiptPath(set, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return sets
    .toSorted((a, b) => installedAt(b) - installedAt(a))
    .flatMap((set) => (removeHooks(set, file, isDryRun) ? `${set.title} from ${file.label}` : []));
}

/** Takes the hook out, and then each list or object that this leaves empty. */
function withoutHook(text: string, event: string, set: HookSet): string {
  const list = ['hooks', event];
  const groups = parse(text)?.hooks?.[event] ?? [];
  const isOurs = ({ command }: { command?: string }) => command === set.hook.command;
  const group = groups.findIndex(({ hooks }) => hooks?.some(isOurs));
  if (group < 0) return text;
  const { hooks = [] } = groups[group]!;
  const place = hooks.length > 1 ? [...list, group, 'hooks', hooks.findIndex(isOurs)] : [...list, group];
  let result = edit(text, place, undefined);
  for (const path of [list, list.slice(0, 1)]) {
    if (findNodeAtLocation(parseTree(result.replace(/^\ufeff/, ' '))!, path)?.children?.length === 0)
      result = edit(result, path, undefined);
  }
  return withoutHook(result, event, set);
}

/** An empty list of hooks means the same as none. */
function meansTheSame(a: string, b: string): boolean {
  const normalized = (text: string) => {
    const { hooks = {}, ...rest } = parse(text) ?? {};
    return { hooks: Object.fromEntries(Object.entries(hooks).filter(([, groups]) => groups.length !== 0)), rest };
  };
  return attempt(() => isDeepStrictEqual(normalized(a), normalized(b))) ?? false;
}

/** Sets or removes one value, keeping the file's indentation and line ends. */
function edit(text: string, path: JSONPath, value: unknown): string {
  const body = text.replace(/^\ufeff/, '');
  const indent = /^[ \t]+(?=")/m.exec(body)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: indent[0] === ' ', tabSize: indent.length, insertFinalNewline: !body };
  return text.slice(0, text.length - body.length) + applyEdits(body, modify(body, path, value, { formattingOptions }));
}

/** What lies between the start and the end that two texts, or two lists of lines, have in common. */
export function difference<T extends string | string[]>(before: T, after: T): { start: number; before: T; after: T } {
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let end = 0;
  while (end < before.length - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  const middle = (whole: T) => whole.slice(start, whole.length - end) as T;
  return { start, before: middle(before), after: middle(after) };
}

const parse = (text: string) => parseLooseJson(text.replace(/^\ufeff/, '')) as Settings;
const readRaw = ({ path }: SettingsFile) => readBounded(path, LIMITS.textFileBytes)?.toString();
const receiptPath = ({ receipt }: HookSet, { receiptDir }: SettingsFile) => join(receiptDir, receipt);
const receiptFile = (set: HookSet, file: SettingsFile) =>
  new Stored(receiptPath(set, file), receiptSchema, undefined, { isFlat: true });
