import type { Permissions } from '../../protocol/members.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { ScreenView } from '../../pty/types.ts';

export interface LaunchOptions {
  permissions: Permissions;
  model?: string;
  effort?: string;
  env: Environment;
  /** Who the member is and how it talks to the crew. */
  briefing: string;
  /** The shell command that reports a hook event to crew. */
  hookCommand: string;
}

export interface Observed {
  state: 'idle' | 'working' | 'blocked';
  detail?: string;
}

/** What crew knows about one client. */
export interface Adapter {
  name: string;
  title: string;
  /** The command that installs it. */
  install?: string;
  /** An agent client reports each prompt through a hook. A program may report its state. A shell takes no messages. */
  kind: 'agent' | 'program' | 'shell';
  launch(options: LaunchOptions): { args: string[]; env?: Record<string, string> };
  /** The text in its input box; undefined when the box is hidden or is not in its plain mode. */
  inputBox?(screen: ScreenView): string | undefined;
  /** What the box shows in place of a long paste. */
  foldedPaste?: RegExp;
  /** The pieces in which to paste a message. */
  splitPaste?(text: string): string[];
  submitKey?: string;
  resetCommand?: string;
  /** The state by the look of the screen, for the times when it reports none. */
  readState?(screen: ScreenView): Observed | undefined;
}
