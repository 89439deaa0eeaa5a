import { describeTokens, sumOf } from '../../protocol/cost.ts';
import { needCount, type Snapshot } from '../../protocol/snapshot.ts';
import { oneLine, plural } from '../../protocol/text.ts';
import { runAction } from '../actions.ts';
import { fieldSpans } from '../field.ts';
import { memberLook } from '../look.ts';
import { focusedMember, type ViewState } from '../store.ts';
import type { Hint, Tone } from '../surface.ts';
import { bold, dim, hints, plain, type Row, type Span, toned, widthOf, windowStart } from '../surface.ts';
import type { View } from '../view.ts';
import type { Surface } from './scene.ts';

const TOAST_GLYPHS: Partial<Record<Tone, string>> = { good: '✓', busy: '●' };
/** The reasons for which a queued message waits for the person, and how the footer names each. */
const HELD_BY: Record<string, string> = {
  draft: 'your draft',
  unsent: 'an unsent one',
  blocked: 'a dialog',
  paused: 'a loop',
};

export function header(view: View, hasTabs: boolean): Surface {
  const { size, snapshot } = view.state;
  const { name, mission, needs, members, costs, isWatchdogOn } = snapshot;
  const facts = [
    ...(size.cols < 80 ? [] : [isWatchdogOn && 'watchdog', describeTokens(sumOf(costs))]),
    // The tabs hide the crew's name, so it is shown here if other crews are running.
    hasTabs && members.length > 0 && hasNeighbours(snapshot) && oneLine(name, 12),
  ].filter(Boolean);
  const right = [
    ...(needs.length > 0 ? [bold(needCount(needs.length), 'alert')] : []),
    ...(facts.length > 0 ? [dim(`${needs.length > 0 ? ' · ' : ''}${facts.join(' · ')}`)] : []),
  ];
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

/** The members as tabs: with all names if they fit, else with only the focused name, else only the tabs around the focus. */
function tabsOf({ snapshot: { members }, focus }: ViewState, width: number) {
  const build = (hasNames: boolean) =>
    members.map((member) => {
      const { name, slot } = member;
      const text = hasNames || name === focus ? ` ${slot} ${name.slice(0, 10)} ` : String(slot);
      return { name, spans: [memberLook(member).glyph, { text, inverse: name === focus }, plain(' ')] };
    });
  const fits = (tabs: { spans: Span[] }[]) => widthOf(tabs.flatMap(({ spans }) => spans)) <= width;
  let tabs = fits(build(true)) ? build(true) : build(false);
  const all = tabs;
  const focusedAt = members.findIndex(({ name }) => name === focus);
  for (let size = all.length - 1; size > 0 && !fits(tabs); size--) {
    const start = windowStart(focusedAt, all.length, size);
    const next = all[start + size] ?? all[0]!;
    tabs = [...all.slice(start, start + size), { name: next.name, spans: [dim(`+${all.length - size}`)] }];
  }
  let end = 0;
  return tabs.map((tab) => {
    end += widthOf(tab.spans);
    return { ...tab, end };
  });
}

function footerRow(state: ViewState): Row {
  const { keymap, scroll, toast, size, snapshot, waits } = state;
  if (scroll?.search)
    return { left: [bold('Search up: ', 'accent'), ...fieldSpans(scroll.search, size.cols - 14, true)] };
  const wait = waits[0] && waitSpan(waits[0]);
  if (wait && toast?.tone === 'busy') return { left: [wait] };
  if (toast) return { left: [toned(`${TOAST_GLYPHS[toast.tone] ?? '!'} ${toast.text}`, toast.tone)] };
  const status = wait ? [wait] : mailStatus(snapshot);
  const right = scroll ? [bold(`↑ ${plural(scroll.linesBack, 'line')} back`, 'alert')] : status;
  const room = size.cols - widthOf(right) - 5;
  if (scroll) {
    const keys: Hint[] = [
      [keymap.label('endScroll'), 'return'],
      [keymap.label('search'), 'search'],
      [keymap.label('nextMatch'), 'next'],
      [keymap.label('select'), 'select'],
      [keymap.label('copy'), 'copy'],
    ];
    return { left: hints(keys, room), right };
  }
  const member = focusedMember(state);
  const hasExited = member?.state === 'exited';
  const pairs: Hint[] = [
    [keymap.label('prefix'), 'menu'],
    [hasExited ? 'Enter' : '', 'restart'],
    [member?.state === 'asleep' ? 'Typing' : '', 'wakes it'],
    [hasExited ? keymap.chord('release') : '', 'release'],
    [snapshot.needs.length > 0 ? keymap.chord('needs') : '', 'Needs you'],
    [keymap.labels('slot'), 'member'],
    [hasNeighbours(snapshot) ? keymap.chord('crews') : '', 'crews'],
    [member && !hasExited ? keymap.label('releaseSlot', member.slot - 1) : '', 'release'],
    [keymap.chord('help'), 'help'],
    [keymap.chord('leave'), 'leave'],
  ];
  return { left: hints(pairs, room), right };
}

function waitSpan({ doing, since, progress }: ViewState['waits'][number]): Span {
  return toned(`● ${doing}… ${Math.round((Date.now() - since) / 1000)} s  ${progress}`.trimEnd(), 'busy');
}

function hasNeighbours({ neighbours }: Snapshot): boolean {
  return neighbours.some(({ state }) => state === 'running');
}

/** Queued mail is shown dim if it waits for a turn to end, and as an alert if it waits for the person. */
function mailStatus({ messages, isMuted }: Snapshot): Span[] {
  const queued = messages.filter(({ status }) => status === 'queued');
  if (isMuted) return [toned(queued.length > 0 ? `mail muted, ${queued.length} held` : 'mail muted', 'alert')];
  const held = queued.filter(({ reason }) => Object.hasOwn(HELD_BY, reason ?? ''));
  const [first] = held.length > 0 ? held : queued;
  if (!first) return [];
  const count = plural((held.length > 0 ? held : queued).filter(({ to }) => to === first.to).length, 'message');
  if (held.length === 0) return [dim(`${count} queued for ${first.to}`)];
  return [toned(`${count} held: ${HELD_BY[first.reason!]} (${first.to})`, 'alert')];
}
