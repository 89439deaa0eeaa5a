import { type Snapshot, subjectOf } from '../../protocol/snapshot.ts';
import { oneLine } from '../../protocol/text.ts';
import type { RemoteDisplay } from '../../pty/remote/remote-display.ts';

interface Attention {
  /** The member that the person is looking at. Its finished turns are not announced. */
  watched: string | undefined;
  /** When the view opened. Other crews report just after that, and their older needs and turns are not announced. */
  since: number;
}

/**
 * Tells the person what is new between two snapshots: a bell and a desktop notification for a need, and the
 * notification alone for a finished turn.
 */
export function alert({ signal }: RemoteDisplay, before: Snapshot, after: Snapshot, attention: Attention): void {
  const { name, needs, settings } = after;
  const title = oneLine(`crew ${name}`);
  const known = new Set(before.needs.map(({ id }) => id));
  const fresh = needs.filter(({ id, elsewhere, since }) => !known.has(id) && (!elsewhere || since >= attention.since));
  const wasDone = new Set(doneIn(before, attention));
  const done = doneIn(after, attention).filter((member) => !wasDone.has(member) && member !== attention.watched);

  if (settings.bell && fresh.length > 0) signal('bell');
  const news = [...fresh.map((need) => `${subjectOf(need)} ${need.text}`), ...done.map((name) => `${name} is done`)];
  if (settings.notifications && news.length > 0) signal('notify', title, oneLine(news.join(' · '), 200));
  if (titleOf(before) !== titleOf(after)) signal('setTitle', titleOf(after));
}

export function titleOf({ name, needs }: Snapshot): string {
  return oneLine(`${needs.length > 0 ? `(${needs.length}) ` : ''}crew ${name}`);
}

function doneIn({ here, neighbours }: Snapshot, attention: Attention): string[] {
  const theirs = neighbours.flatMap((crew) =>
    crew.done.filter(({ since }) => since >= attention.since).map(({ name }) => `${crew.name}:${name}`),
  );
  return [...here.done.map(({ name }) => name), ...theirs];
}
