// The interface between crew and a client. Each client's folder has one adapter, and `registry.ts` lists them.

import { join } from 'node:path';
import { shellScript } from '../project/sandbox/spec.ts';
import type { Tokens } from '../protocol/cost.ts';
import type { Permissions } from '../protocol/members.ts';
import type { Environment } from '../protocol/wire.ts';
import type { ScreenView } from '../pty/types.ts';
import type { Server } from './mcp.ts';
import type { OwnArgs } from './own-args.ts';

/** What decides which of the person's settings a client loads. */
export interface LaunchContext {
  cwd: string;
  /** The main checkout. */
  root: string;
  env: Environment;
  ownArgs: OwnArgs;
}

export interface SandboxOptions {
  /** Every command is confined to its `worktree`, or to a throwaway `copy`. In the main checkout, only `checks` are. */
  kind: 'worktree' | 'copy' | 'checks';
  /** The scripts that take a command into the sandbox. */
  run: string;
  enter: string;
  /** The folder that commands see as /tmp. */
  scratch: string;
}

export interface LaunchOptions extends LaunchContext {
  permissions: Permissions;
  /** Absent when crew confines none of the member's commands. */
  sandbox?: SandboxOptions;
  /** The MCP servers of the member's persona. */
  servers: Server[];
  model?: string;
  effort?: string;
  /** The conversation to return to, as the client's hooks named it. */
  session?: string;
  /** A conversation is being resumed, even if the client has no name for it. */
  isResuming: boolean;
  env: Record<string, string>;
  /** Who the member is and how to talk to the crew, as text and as a file. */
  briefing: string;
  briefingFile: string;
  /** The crew's `.crew/`, where briefings and attachments are. It may be outside `cwd`. */
  sharedDir: string;
  /** A private folder for the files that this launch needs. They are kept after the client ends. */
  filesDir: string;
  /** The command of crew's MCP server for this member, as a program and its arguments. */
  relay: string[];
  /** The shell command that reports a hook event to crew. */
  hookCommand: string;
  /** The hook command before a tool call. If that hook fails, the call is refused. */
  guardCommand: string;
  /** The script that both hook commands run. It holds the member's token. */
  hookFile: string;
  /** The path of a file that is bundled beside crew's own. */
  bundled(name: string): string;
}

/** The scripts that crew wraps a command in when it may run unasked: the first outside the sandbox, the second inside. */
export const wrappersIn = (filesDir: string) =>
  [join(filesDir, 'unasked'), shellScript(join(filesDir, 'sandbox'))] as const;

/** Where the `crew` command leaves its requests when a client's own sandbox keeps it from the server's socket. */
export const doorIn = (filesDir: string): string => join(filesDir, 'door');

const HOOK_TIMEOUT_SECONDS = 10;
/** A client allows a call whose hook timed out, so the guard's limit is far longer than its wait for the server. */
const GUARD_TIMEOUT_SECONDS = 120;

/** The command of a hook and its time limit in seconds. The guard is the hook that runs before a tool call. */
export function hookFor({ hookCommand, guardCommand }: LaunchOptions, isGuard: boolean) {
  return isGuard
    ? { command: guardCommand, timeout: GUARD_TIMEOUT_SECONDS }
    : { command: hookCommand, timeout: HOOK_TIMEOUT_SECONDS };
}

/** What a member's client would do about reading the file at an absolute path. Undefined when it would just read it. */
export type ReadRule = (path: string) => ReadLimit | Promise<ReadLimit>;
type ReadLimit = 'deny' | 'ask' | undefined;

export interface Launched {
  /** These come after the person's own arguments that the adapter did not take. */
  args: string[];
  env?: Record<string, string>;
  readRule?: ReadRule;
  /** Whether a rule of the person's may deny this command, or ask about it. The client must then see it as it is. */
  restrictsCommand?(command: string): boolean;
  /** The client's own sandbox is in charge of its commands, so crew's is not used. */
  confinesItself?: boolean;
}

export interface Observed {
  state: 'idle' | 'working' | 'blocked';
  detail?: string;
  /** The dialog says that a limit has been reached. */
  isAboutLimit?: boolean;
}

/** Why a turn has failed or must wait, as the client reports it. */
export interface Failure {
  text: string;
  /** Whether this is a rate or usage limit, if the client says so. Otherwise `text` decides. */
  isLimit?: boolean;
  /** When the limit resets, in milliseconds since 1970, if the client gives a number. */
  resetsAt?: number;
}

/** What crew answers to a hook: a reason to refuse the tool call or to ask the person about it, or text for the model. */
export interface HookAnswer {
  refusal?: string;
  question?: string;
  context?: string;
  /** The call runs without asking, unless a rule of the person's denies it or asks about it. */
  isAllowed?: boolean;
  /** New values for fields of the call's input. */
  changes?: Record<string, string>;
}

/** What crew knows about one client. */
export interface Adapter {
  name: string;
  title: string;
  /** How to install the client. */
  install?: string;
  /** The adapter was written from the client's documentation, and never run with the client. */
  isUntested?: boolean;
  /** An agent client reports each prompt through a hook. A program may report its state. A shell takes no messages. */
  kind: 'agent' | 'program' | 'shell';
  /** crew's plugin runs in the client. It reports each change of state, and delivers messages without typing. */
  hasPlugin?: boolean;
  /** The plugin also gives the client crew's tools, so the client does not start crew's MCP server. */
  hasToolsInPlugin?: boolean;
  /** For a program: it can be started again in the conversation that it had, as every agent client can. */
  canResume?: boolean;
  /** The names of programs that the client starts for itself in mid-conversation. They do not keep it from sleeping. */
  helpers?: string[];
  /** The client can be given MCP servers for one launch. */
  takesServers?: boolean;
  /** Throws a CrewError for an option that the client cannot honour. */
  launch(options: LaunchOptions): Launched | Promise<Launched>;
  /** Throws a CrewError when the person's settings would stop crew's hooks. Must not start a program. */
  requireHooks?(context: LaunchContext): void;
  /** The folder of the databases that all copies of the client share. They take long to set up. */
  databaseDir?(env: Environment): string;
  /** The client runs no hook before its first prompt. */
  hooksStartLate?: boolean;
  /** A hook can make the client ask the person about a call, and the client's deny rules still apply. */
  asksForHook?: boolean;
  /** A hook's yes is enough for a command to run unasked, and the person's rules still hold. Other clients need a wrapper. */
  hookAllowsCommands?: boolean;
  /** Its own sandbox lets a command reach no socket. */
  needsDoor?: boolean;
  /** The client's own files that its commands need to read. */
  filesForCommands?(env: Environment): string[];
  /** Whether a read-only member may make this call, whatever the person's allow rules say. Not needed with a plugin. */
  isReadingCall?(tool: string, input: Record<string, unknown>): boolean;
  /** The text in the input box; undefined when the box is hidden or is not in its plain mode. */
  inputBox?(screen: ScreenView): string | undefined;
  /** In place of `inputBox`, when crew can only see whether the box is empty. */
  isBoxEmpty?(screen: ScreenView): boolean;
  /** What the box shows in place of a long paste. */
  foldedPaste?: RegExp;
  /** Text that the client would change or freeze on. A message with such text is sent as a file. */
  takesByFile?: RegExp;
  /** The pieces in which to paste a message. */
  splitPaste?(text: string): string[];
  submitKey?: string;
  /** For this long after showing a paste, the client treats Enter as a line break. */
  submitDelayMs?: number;
  resetCommand?: string;
  /** The client reports its start before it has loaded a resumed conversation, and drops what is typed meanwhile. */
  resumesLate?: boolean;
  /** The reset command goes to the plugin, and is not typed. */
  resetsByPlugin?: boolean;
  /** The state as the screen shows it, for the times when the client reports none. */
  readState?(screen: ScreenView): Observed | undefined;
  /** The last notice of a limit on the screen, and all the text before it. */
  limitOn?(screen: ScreenView): { text: string; before: string } | undefined;
  /** The failure that these transcript records end with. */
  failureIn?(records: unknown[]): Failure | undefined;
  /** Maps the client's names for hook events to Claude Code's, where they differ. */
  hookNames?: Record<string, string>;
  /** The client's form of a hook's answer, where it differs from Claude Code's. */
  answerHook?(event: string, answer: HookAnswer): object;
  /** How many bytes a hook after a tool call can add to the model's context. crew delivers messages mid-turn that way. */
  contextBytes?: number;
  /** The tokens in one transcript line. A record replaces an earlier one with its key. Without a key, it is the file's total. */
  usageIn?(line: unknown): { key?: string; tokens: Partial<Tokens> } | undefined;
  /** The transcripts of a conversation's subagents, if the main transcript does not count their tokens. */
  subagentTranscripts?(transcript: string): string[];
}
