import type { CrewEvent } from './events.ts';
import type { Issue, Rung } from './runs.ts';

export const OFFICE_LIMITS = {
  /** Of the crew's, and as many again from outside. */
  events: 500,
  commands: 100,
  commandLength: 300,
  outputLength: 600,
  /** The file of outside events, and the one before it. */
  fileBytes: 256 * 1024,
};

/** In a crew's state folder. Hooks append to it, and an open Office follows it. */
export const OUTSIDE_EVENTS_FILE = 'office.jsonl';

export interface CommandRun {
  /** In milliseconds since 1970. */
  at: number;
  who: string;
  command: string;
  /** Its end. Undefined until the command has been seen to finish. */
  output: string | undefined;
  hasFailed: boolean;
}

/** What an agent that crew did not start has reported. Its texts are safe to show. */
export interface OutsideEvent {
  at: number;
  type: string;
  /** The letter that stands for its session. */
  mark: string;
  /** A subagent. */
  agent: string;
  /** The person named this subagent in a prompt. */
  isMention: boolean;
  /** A subagent's prompt or answer. */
  words: string;
  text: string;
  /** The stage that its session has reached. */
  rung?: Rung;
  issue?: Issue;
}

/** The crew's event, when that is what is new. */
export type OfficeNews = CrewEvent | undefined;

/** What the Office shows beyond the snapshot. Each list is live, bounded and oldest first. */
export interface OfficeFeed {
  events: CrewEvent[];
  outside: OutsideEvent[];
  commands: CommandRun[];
  /** The text on a member's screen. Its next output is news. */
  screenOf(name: string): string[];
}

/** Adds to a list, from which the oldest then go. */
export function pushBounded<T>(list: T[], items: T[], limit: number): void {
  list.push(...items.slice(-limit));
  list.splice(0, list.length - limit);
}
