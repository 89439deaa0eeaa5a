// What the Office shows: the events and commands of members, and of sessions that crew did not start.
import type { CrewEvent } from './events.ts';
import type { Issue, Phase } from './runs.ts';

export const OFFICE_LIMITS = {
  /** The limit for the crew's events, and separately for outside events. */
  events: 500,
  commands: 100,
  commandLength: 300,
  outputLength: 600,
  /** The limit for the file of outside events, and for the one older file that is kept. */
  fileBytes: 256 * 1024,
};

/** In a crew's state folder. Hooks append to it, and an open Office follows it. */
export const OUTSIDE_EVENTS_FILE = 'office.jsonl';

export interface CommandRun {
  /** In milliseconds since 1970. */
  at: number;
  who: string;
  command: string;
  /** The end of the output. Undefined until the command has finished. */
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
  rung?: Phase;
  issue?: Issue;
}

/** What the Office is told on a change: the new crew event, or undefined for any other change. */
export type OfficeNews = CrewEvent | undefined;

/** What the Office shows beyond the snapshot. Each list is live, bounded and oldest first. */
export interface OfficeFeed {
  events: CrewEvent[];
  outside: OutsideEvent[];
  commands: CommandRun[];
  /** The text on a member's screen. After this call, the member's next output counts as a change. */
  screenOf(name: string): string[];
}

/** Appends to a list, and drops the oldest items beyond the limit. */
export function pushBounded<T>(list: T[], items: T[], limit: number): void {
  list.push(...items.slice(-limit));
  list.splice(0, list.length - limit);
}
