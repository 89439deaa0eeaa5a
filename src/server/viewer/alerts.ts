import type { Snapshot } from '../../protocol/snapshot.ts';
import { oneLine } from '../../protocol/text.ts';
import type { OuterTerminal } from '../../pty/outer-terminal.ts';

/**
 * Tells the person what is new between two snapshots: a bell and a desktop notification for a need, and the
 * notification alone for a finished turn. `watched` is the member that they are looking at, who needs no announcing.
 */
export function alert(terminal: OuterTerminal, before: Snapshot, after: Snapshot, watched: string | undefined): void {
  const { name, needs, members, settings } = after;
  const title = oneLine(`crew ${name}`);
  const known = new Set(before.needs.map(({ id }) => id));
  const fresh = needs.filter(({ id }) => !known.has(id));
  const wasDone = new Set(before.members.filter(({ outcome }) => outcome === 'done').map((member) => member.name));
  const done = members.filter(
    (member) => member.outcome === 'done' && !wasDone.has(member.name) && member.name !== watched,
  );

  if (settings.bell && fresh.length > 0) terminal.bell();
  const news = [
    ...fresh.map(({ subject, text }) => `${subject} ${text}`),
    ...done.map((member) => `${member.name} is done`),
  ];
  if (settings.notifications && news.length > 0) terminal.notify(title, oneLine(news.join(' · '), 200));
  terminal.setTitle(needs.length > 0 ? `(${needs.length}) ${title}` : title);
}
