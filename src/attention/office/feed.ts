// Gathers what an open Office shows: events, commands, outside sessions and a member's screen.
import { join } from 'node:path';
import { commandLogOf } from '../../crew/command-log.ts';
import type { CrewEvent } from '../../protocol/events.ts';
import {
  OFFICE_LIMITS,
  type OfficeFeed,
  type OfficeNews,
  OUTSIDE_EVENTS_FILE,
  type OutsideEvent,
  pushBounded,
} from '../../protocol/office.ts';
import type { RemotePane } from '../../pty/remote/remote-pane.ts';
import type { AttentionParts } from '../parts.ts';
import { followLines } from './follow-lines.ts';
import { OutsideReader } from './outside-events.ts';

const BUILDCREW_EVENTS = '.claude/buildcrew/events.jsonl';
/** A pane that prints without pause is read no more often than this. */
const SCREEN_GAP_MS = 200;

/** All listeners and timers end when the signal aborts. */
export function watchOffice(app: AttentionParts, onNews: (news: OfficeNews) => void, signal: AbortSignal): OfficeFeed {
  const { eventLog, members, project } = app;
  const commands = commandLogOf(members);
  const events = eventLog.recent(OFFICE_LIMITS.events);
  const outside: OutsideEvent[] = [];
  let shownPane: RemotePane | undefined;
  let screenTimer: NodeJS.Timeout | undefined;

  const onChange = () => onNews(undefined);
  const onEvent = (event: CrewEvent) => {
    pushBounded(events, [event], OFFICE_LIMITS.events);
    onNews(event);
  };
  const onOutput = () => {
    clearTimeout(screenTimer);
    screenTimer = setTimeout(onChange, SCREEN_GAP_MS);
  };
  eventLog.on('event', onEvent);
  commands.on('change', onChange);
  signal.addEventListener('abort', () => {
    eventLog.off('event', onEvent);
    commands.off('change', onChange);
    shownPane?.off('output', onOutput);
    clearTimeout(screenTimer);
  });

  const reader = new OutsideReader(project.root);
  const onLines = (lines: string[]) => {
    const all = [...outside.splice(0), ...lines.flatMap((line) => reader.read(line))];
    all.sort((a, b) => a.at - b.at);
    pushBounded(outside, all, OFFICE_LIMITS.events);
    onChange();
  };
  for (const path of [join(project.stateDir, OUTSIDE_EVENTS_FILE), join(project.root, BUILDCREW_EVENTS)])
    followLines(path, onLines, signal);

  const screenOf = (name: string) => {
    shownPane?.off('output', onOutput);
    clearTimeout(screenTimer);
    // Listens only once, so that a pane which is no longer shown causes no more updates.
    shownPane = members.find(name)?.pane.once('output', onOutput);
    void shownPane?.look();
    return shownPane?.view.lines ?? [];
  };
  return { events, outside, commands: commands.runs, screenOf };
}
