import type { Tokens } from '../protocol/cost.ts';
import type { Permissions } from '../protocol/members.ts';
import type { Environment } from '../protocol/wire.ts';
import type { ScreenView } from '../pty/types.ts';
import type { Server } from './mcp.ts';
import type { OwnArgs } from './own-args.ts';

export const HOOK_TIMEOUT_SECONDS = 10;
/** A client takes a hook that it had to end for a yes, so the guard gets far longer than it waits for the server. */
export const GUARD_TIMEOUT_SECONDS = 120;

/** What decides which of the person's settings a client loads. */
export interface Surroundings {
  cwd: string;
  /** The main checkout. */
  root: string;
  env: Environment;
  ownArgs: OwnArgs;
}

export interface LaunchOptions extends Surroundings {
  permissions: Permissions;
  /** The commands that `normal` lets run unasked, with any arguments. */
  unasked: string[];
  /** The MCP servers that its persona brings. */
  servers: Server[];
  model?: string;
  effort?: string;
  /** The conversation to return to, as the client's hooks named it. */
  session?: string;
  /** A conversation is being resumed, even if the client has no name for it. */
  isResuming: boolean;
  env: Record<string, string>;
  /** Who the member is and how it talks to the crew, as text and as a file. */
  briefing: string;
  briefingFile: string;
  /** The crew's `.crew/`, where briefings and attachments are. It may be outside `cwd`. */
  sharedDir: string;
  /** A private folder for files that this launch needs. It outlasts the launch. */
  filesDir: string;
  /** The words that run crew. */
  crew: string[];
  /** The shell command that reports a hook event to crew. */
  hookCommand: string;
  /** The same before a tool call. It refuses the call when the hook fails. */
  guardCommand: string;
  /** The script that both run. It holds the member's token. */
  hookFile: string;
  /** The path of a file that is bundled beside crew's own. */
  bundled(name: string): string;
}

/** What a member's client would do about reading the file at an absolute path. Undefined when it would just read it. */
export type ReadRule = (path: string) => ReadLimit | Promise<ReadLimit>;
type ReadLimit = 'deny' | 'ask' | undefined;

export interface Launched {
  /** They follow those of the person's own arguments that the adapter has left. */
  args: string[];
  env?: Record<string, string>;
  readRule?: ReadRule;
}

export interface Observed {
  state: 'idle' | 'working' | 'blocked';
  detail?: string;
  /** The dialog says that a limit has been reached. */
  isAboutLimit?: boolean;
}

/** Why a turn has failed, or must wait, by the client's own account. */
export interface Failure {
  text: string;
  /** Whether it counts as a rate or usage limit, if the client says. Otherwise the text decides. */
  isLimit?: boolean;
  /** In milliseconds since 1970, if the client has it as a number. */
  resetsAt?: number;
}

/** What crew answers to a hook: a reason to refuse the tool call or to ask the person about it, or text for the model. */
export interface HookAnswer {
  refusal?: string;
  question?: string;
  context?: string;
}

/** What crew knows about one client. */
export interface Adapter {
  name: string;
  title: string;
  /** How to install it. */
  install?: string;
  /** Written from its documentation, and never run. */
  isUntested?: boolean;
  /** An agent client reports each prompt through a hook. A program may report its state. A shell takes no messages. */
  kind: 'agent' | 'program' | 'shell';
  /** A plugin of ours runs inside it, which reports every change of state and takes its messages without keys. */
  hasPlugin?: boolean;
  /** It can be given MCP servers for one launch. */
  takesServers?: boolean;
  /** Throws a CrewError for an option that the client cannot honour. */
  launch(options: LaunchOptions): Launched | Promise<Launched>;
  /** Throws a CrewError when the person's settings would keep crew's hooks from running. It starts no program. */
  requireHooks?(surroundings: Surroundings): void;
  /** It runs no hook before its first prompt. */
  hooksStartLate?: boolean;
  /** A hook can have it put a question to the person, and its deny rules still hold. */
  asksForHook?: boolean;
  /** Whether a read-only member may make this call, whatever the person's allow rules say. Our plugins decide that themselves. */
  isReadingCall?(tool: string, input: Record<string, unknown>): boolean;
  /** The text in its input box; undefined when the box is hidden or is not in its plain mode. */
  inputBox?(screen: ScreenView): string | undefined;
  /** For a box whose text cannot be read, only told from an empty one. */
  isBoxEmpty?(screen: ScreenView): boolean;
  /** What the box shows in place of a long paste. */
  foldedPaste?: RegExp;
  /** Text that it would change or stall on. A message that has any goes by file. */
  takesByFile?: RegExp;
  /** The pieces in which to paste a message. */
  splitPaste?(text: string): string[];
  submitKey?: string;
  /** How long after showing a paste it still takes Enter for a line break. */
  submitDelayMs?: number;
  resetCommand?: string;
  /** It loads a resumed conversation just after reporting its start, and drops what is typed meanwhile. */
  resumesLate?: boolean;
  /** Its plugin is handed the reset command, which is then not typed. */
  resetsByPlugin?: boolean;
  /** The state by the look of the screen, for the times when it reports none. */
  readState?(screen: ScreenView): Observed | undefined;
  /** The last notice of a limit on the screen, and all the text before it. */
  limitOn?(screen: ScreenView): { text: string; before: string } | undefined;
  /** The failure that these records of its transcript end with. */
  failureIn?(records: unknown[]): Failure | undefined;
  /** Its own names for hook events, where they are not Claude Code's. */
  hookNames?: Record<string, string>;
  /** Its own form of a hook's answer, where that is not Claude Code's. */
  answerHook?(event: string, answer: HookAnswer): object;
  /** How many bytes a hook after a tool call can add to the model's context, which lets mail in mid-turn. */
  contextBytes?: number;
  /** The tokens in one line of its transcript. A later record with the same key replaces an earlier one; one with no key is the file's total. */
  usageIn?(line: unknown): { key?: string; tokens: Partial<Tokens> } | undefined;
  /** The transcripts of a conversation's subagents, where their tokens are not in its own. */
  subagentTranscripts?(transcript: string): string[];
}
