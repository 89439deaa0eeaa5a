// What the Office's tabs list: events, messages and commands.
import { PERSON } from '../../protocol/members.ts';
import { describeStatus, hasGoneWrong } from '../../protocol/messages.ts';
import type { CommandRun, OfficeFeed } from '../../protocol/office.ts';
import type { Snapshot } from '../../protocol/snapshot.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import { bold, dim, plain, type Span, type Tone, toned } from '../surface.ts';
import { toneOf } from './art.ts';
import { sessionName } from './occupants.ts';

export const TABS = ['Events', 'Dialogue', 'Terminal'] as const;
export type Tab = (typeof TABS)[number];

const OUTPUT_LINES = 4;
const EVENT_TONES = new Map<string, Tone>(
  Object.entries({ stage: 'accent', issue: 'alert', 'issue.found': 'alert' } as const),
);

/** One thing in a tab. Its lines are made only if they are shown or searched. */
export interface Entry {
  at: number;
  /** The members or sessions that the entry concerns. The first is shown beside it. */
  sources: string[];
  lines(): Span[][];
}

/** A tab's entries, oldest first. `requests` are the commands that the command bar has run. */
export function entriesOf(tab: Tab, snapshot: Snapshot, feed: OfficeFeed, requests: CommandRun[]): Entry[] {
  const make = {
    Events: () => events(feed),
    Dialogue: () => dialogue(snapshot, feed),
    Terminal: () => [...feed.commands.map((run) => command(run, OUTPUT_LINES)), ...requests.map((run) => command(run))],
  };
  return make[tab]().sort((a, b) => a.at - b.at);
}

export const nameSpan = (name: string): Span => (name === PERSON.name ? bold('you') : toned(name, toneOf(name)));

/** A text's lines, safe to show, without the empty ones. */
export function linesOf(text: string): string[] {
  return plainText(text)
    .replaceAll('\t', '  ')
    .split('\n')
    .filter((line) => line.trim());
}

function events({ events, outside }: OfficeFeed): Entry[] {
  const entry = (at: number, type: string, text: string, sources: unknown[]): Entry => ({
    at,
    sources: sources.filter((name) => typeof name === 'string'),
    lines: () => [[toned(oneLine(text), EVENT_TONES.get(type))]],
  });
  return [
    // Mail has the Dialogue tab.
    ...events
      .filter(({ type }) => type !== 'message' && type !== 'delivery')
      .map(({ time, type, text, member, from }) => entry(Date.parse(time), type, text, [member, from])),
    ...outside.map(({ at, type, text, mark }) => entry(at, type, text, [sessionName(mark)])),
  ];
}

function dialogue({ messages }: Snapshot, { outside }: OfficeFeed): Entry[] {
  const said = (to: Span, text: string) => [dim('→ '), to, plain(`  ${oneLine(text)}`)];
  return [
    ...messages.map((message): Entry => {
      const { sentAt, from, to, text, status } = message;
      const fate =
        hasGoneWrong(message) || status === 'queued' ? [toned(` (${oneLine(describeStatus(message))})`, 'alert')] : [];
      return { at: sentAt, sources: [from, to], lines: () => [[...said(nameSpan(oneLine(to)), text), ...fate]] };
    }),
    ...outside
      .filter(({ words }) => words)
      .map(({ at, mark, type, agent, words }): Entry => {
        const line =
          type === 'agent.completed' ? [dim('← '), bold(agent), plain(`  ${words}`)] : said(bold(agent), words);
        return { at, sources: [sessionName(mark)], lines: () => [line] };
      }),
  ];
}

function command({ at, who, command, output, hasFailed }: CommandRun, most = 0): Entry {
  const mark = hasFailed ? bold('✗ ', 'bad') : bold('$ ', 'good');
  const lines = () => [
    [mark, bold(oneLine(command)), dim(output === undefined ? ' …' : '')],
    ...linesOf(output ?? '')
      .slice(-most)
      .map((line) => [{ text: `  ${line}`, dim: most > 0 }]),
  ];
  return { at, sources: [who], lines };
}
