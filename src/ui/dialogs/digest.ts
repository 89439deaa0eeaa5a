// The panel that says what happened while the person was away.
import { type Digest, describeCost, describeLength, describeTurns } from '../../protocol/digest.ts';
import { formatAge, oneLine } from '../../protocol/text.ts';
import type { Size } from '../../pty/types.ts';
import { keyNameOf } from '../keymap.ts';
import { focusedMember } from '../store.ts';
import { bold, dim, type Hint, hints, plain, type Row, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { isCancel, type PanelContent } from './dialog.ts';
import { needRow } from './needs.ts';
import { closeAndGuard, isAsking } from './notice.ts';

/** Three headings, the gaps between them, the cost, and the hints with their gap. */
const OTHER_ROWS = 8;

/**
 * The digest opens unasked, in front of a member that the person may be about to type to. So typing closes the digest
 * and goes on to the member, unless that member has a dialog open. Enter and Esc only close the digest.
 */
export function openDigest(view: View, digest: Digest): void {
  view.open({
    cols: 76,
    content: (room) => contentOf(view, digest, room),
    type(typing) {
      const name = keyNameOf(typing);
      if (isCancel(name)) view.close();
      else if (name === 'enter') closeAndGuard(view);
      else if (takesTyping(view)) {
        view.close();
        view.host.type(typing);
      }
    },
  });
}

function takesTyping(view: View): boolean {
  return (focusedMember(view.state)?.state ?? 'exited') !== 'exited' && !isAsking(view.state);
}

function contentOf(view: View, digest: Digest, room: Size): PanelContent {
  const { keymap, snapshot, focus } = view.state;
  const finished = finishedRows(digest);
  const waiting = snapshot.needs.map(needRow);
  const cost = describeCost(digest);
  const space = Math.max(2, room.rows - OTHER_ROWS);
  const forWaiting = Math.min(waiting.length, Math.max(space >> 1, space - finished.length));
  const rows = [
    ...section('Finished', finished, space - forWaiting),
    ...section('Waiting for you', waiting, forWaiting),
    ...section('Cost', cost ? [{ left: [plain(cost)] }] : [], 1),
  ];
  const ago = Date.now() - digest.until;
  const keys: Hint[] = [
    ['Esc', 'close'],
    [waiting.length > 0 ? keymap.chord('needs') : '', 'Needs you'],
    [takesTyping(view) ? 'typing' : '', `goes to ${focus}`],
  ];
  return {
    title: [bold('While you were away')],
    aside: [dim(`${describeLength(digest)}${ago < 60_000 ? '' : `, ${formatAge(ago)} ago`}`)],
    rows,
    notes: [...(rows.length > 0 ? [] : [[dim('Nothing finished, and nothing waits.')], []]), hints(keys, room.cols)],
  };
}

function finishedRows({ tasks, turns }: Digest): Row[] {
  return [
    ...tasks.map(({ id, title, outcome }) => ({
      left: [bold('✓', 'good'), bold(` ${oneLine(id)} `), plain(oneLine(title))],
      right: [toned(outcome, outcome === 'merged' ? 'good' : 'alert')],
    })),
    ...turns.map((turn) => ({
      left: [turn.done > 0 ? bold('✓', 'good') : bold('✗', 'bad'), bold(` ${oneLine(turn.member)}`)],
      right: [turn.failed > 0 ? toned(describeTurns(turn), 'bad') : dim(describeTurns(turn))],
    })),
  ];
}

function section(title: string, rows: Row[], size: number): Row[] {
  if (rows.length === 0) return [];
  const right = rows.length > size ? [dim(`${size} of ${rows.length}`)] : undefined;
  return [{ left: [bold(title, 'accent')], right }, ...rows.slice(0, size), { left: [] }];
}
