import type { Snapshot } from '../../protocol/snapshot.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { runAction } from '../actions.ts';
import { fieldSpans } from '../field.ts';
import { memberLook } from '../look.ts';
import { focusedMember, type ViewState } from '../store.ts';
import { bold, dim, hints, plain, type Row, type Span, toned, widthOf, windowStart } from '../surface.ts';
import type { View } from '../view.ts';
import type { Surface } from './scene.ts';

const HELD_BY: Record<string, string> = {
  draft: 'your draft or an open menu',
  blocked: 'a dialog',
  working: 'a turn in progress',
};

export function header(view: View, hasTabs: boolean): Surface {
  const { size, snapshot } = view.state;
  const { name, mission, needs, members } = snapshot;
  const count = size.cols < 60 ? `! ${needs.length}` : `! ${needs.length} need${needs.length === 1 ? 's' : ''} you`;
  const right = needs.length > 0 ? [bold(count, 'alert')] : [];
  const tabs = hasTabs && members.length > 0 ? tabsOf(view.state, size.cols - widthOf(right) - 3) : [];
  const left =
    tabs.length > 0 ? tabs.flatMap(({ spans }) => spans) : [bold('crew', 'accent'), dim(' · '), bold(oneLine(name))];
  if (tabs.length === 0 && mission.kind === 'valid') {
    left.push(dim(`    ${mission.done}/${mission.total} `), plain(oneLine(mission.mission.title)));
  }
  return {
    id: 'header',
    rect: { x: 0, y: 0, cols: size.cols, rows: 1 },
    drawing: { view: 'bar', left, right },
    click({ x }) {
      const tab = tabs.find(({ end }) => x <= end);
      if (tab) view.goTo(tab.name);
      else runAction(view, x >= size.cols - widthOf(right) - 1 ? 'needs' : 'mission');
    },
  };
}

export function footer(view: View): Surface {
  const { size } = view.state;
  return {
    id: 'footer',
    rect: { x: 0, y: size.rows - 1, cols: size.cols, rows: 1 },
    drawing: { view: 'bar', ...footerRow(view.state) },
    click: () => runAction(view, 'prefix'),
  };
}

function tabsOf(
  { snapshot: { members }, focus }: ViewState,
  width: number,
): { name: string; spans: Span[]; end: number }[] {
  const tabs = members.map((member) => {
    const label = ` ${member.slot} ${member.name.slice(0, 10)} `;
    const spans = [memberLook(member).glyph, { text: label, inverse: member.name === focus }, plain(' ')];
    return { name: member.name, spans };
  });
  const size = Math.max(1, Math.floor(width / Math.max(...tabs.map(({ spans }) => widthOf(spans)))));
  const start = windowStart(
    members.findIndex(({ name }) => name === focus),
    tabs.length,
    size,
  );
  let end = 0;
  return tabs.slice(start, start + size).map((tab) => {
    end += widthOf(tab.spans);
    return { ...tab, end };
  });
}

function footerRow(state: ViewState): Row {
  const { keymap, scroll, toast, size, snapshot } = state;
  if (scroll?.search)
    return { left: [bold('Search up: ', 'accent'), ...fieldSpans(scroll.search, size.cols - 14, true)] };
  if (toast) return { left: [toned(`${toast.tone === 'good' ? '✓' : '!'} ${toast.text}`, toast.tone)] };
  const right = scroll
    ? [bold(`↑ ${plural(scroll.linesBack, 'line')} back`, 'alert')]
    : mailStatus(snapshot, size.cols < 100);
  const room = size.cols - widthOf(right) - 3;
  if (scroll) {
    const keys = [
      ['endScroll', 'return'],
      ['search', 'search'],
      ['nextMatch', 'next'],
      ['select', 'select'],
      ['copy', 'copy'],
    ] as const;
    return {
      left: hints(
        keys.map(([action, does]) => [keymap.label(action), does]),
        room,
      ),
      right,
    };
  }
  const member = focusedMember(state);
  const hasExited = member?.state === 'exited';
  const pairs: [string, string][] = [
    [keymap.label('prefix'), 'menu'],
    [hasExited ? keymap.chord('release') : '', `release ${member?.name}, which has exited`],
    [snapshot.needs.length > 0 ? keymap.chord('needs') : '', 'Needs you'],
    [keymap.labels('slot'), 'member'],
    [member && !hasExited ? keymap.label('releaseSlot', member.slot - 1) : '', 'release'],
    [keymap.chord('help'), 'help'],
    [keymap.chord('leave'), 'leave'],
  ];
  return { left: hints(pairs, room), right };
}

function mailStatus({ messages, isMuted }: Snapshot, isShort: boolean): Span[] {
  const held = messages.filter(({ status }) => status === 'queued');
  const reason = held[0]?.reason;
  if (isMuted) return [toned(held.length > 0 ? `mail muted, ${held.length} held` : 'mail muted', 'alert')];
  if (!reason) return [];
  return [
    toned(`${plural(held.length, 'message')} held: ${(!isShort && HELD_BY[reason]) || oneLine(reason, 30)}`, 'alert'),
  ];
}
