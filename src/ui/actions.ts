import type { ActionName } from '../protocol/actions.ts';
import { plural } from '../protocol/text.ts';
import type { Typing } from '../pty/types.ts';
import { confirm } from './dialogs/confirm.ts';
import { openCrews } from './dialogs/crews.ts';
import { openDigest } from './dialogs/digest.ts';
import { openHelp } from './dialogs/help.ts';
import { openLand } from './dialogs/land.ts';
import { openCompose, openLog } from './dialogs/mail.ts';
import { goToNeed, openNeeds, resume } from './dialogs/needs.ts';
import { openPalette } from './dialogs/palette.ts';
import { openPlan } from './dialogs/plan.ts';
import { openBoard, openCost, openEvents } from './dialogs/reports.ts';
import { openSettings } from './dialogs/settings.ts';
import { openSummon } from './dialogs/summon.ts';
import { keyNameOf } from './keymap.ts';
import { openOffice } from './office/page.ts';
import { focusedMember } from './store.ts';
import type { View } from './view.ts';

const HANDLERS: Partial<Record<ActionName, (view: View, index: number) => void>> = {
  slot: (view, index) => goToSlot(view, index + 1),
  menuSlot: (view, index) => goToSlot(view, index + 1),
  releaseSlot: (view, index) => release(view, nameInSlot(view, index + 1)),
  release: (view) => release(view, focusedMember(view.state)?.name),
  restart,
  sleep: (view) =>
    view.attemptHoldingInput(() => view.host.request('sleep', { name: view.state.focus ?? '' }).then(() => {})),
  resume: (view) => view.attempt(() => resume(view)),
  board: openBoard,
  plan: (view) => view.attempt(() => openPlan(view)),
  land: (view) => view.attemptHoldingInput(() => openLand(view)),
  office: openOffice,
  cost: openCost,
  events: (view) => view.attempt(() => openEvents(view)),
  watchdog: (view) => view.attempt(() => toggleWatchdog(view)),
  previous: (view) => step(view, -1),
  menuPrevious: (view) => step(view, -1),
  next: (view) => step(view, 1),
  menuNext: (view) => step(view, 1),
  prefix: (view) => view.set({ isMenuOpen: true, dialog: undefined, toast: undefined }),
  summon: (view) => openSummon(view),
  message: (view) => openCompose(view),
  log: openLog,
  needs: (view) => openNeeds(view),
  crews: openCrews,
  digest: (view) => view.attemptHoldingInput(async () => openDigest(view, await view.host.request('digest', {}))),
  nextNeed,
  palette: (view) => openPalette(view, (action) => runAction(view, action)),
  settings: openSettings,
  help: openHelp,
  mute: (view) => view.attempt(() => view.host.request('mute', {})),
  mission: (view) => view.set({ showsMission: !view.state.showsMission }),
  sidebar: (view) => view.set({ showsSidebar: !view.state.showsSidebar }),
  grid: (view) => toggleLayout(view, 'grid'),
  fullScreen: (view) => toggleLayout(view, 'full'),
  scroll: (view) => view.host.beginScroll(),
  paste: (view) => view.host.pasteCopied(),
  leave: (view) => view.host.leave(),
  interrupt: (view) =>
    confirm(view, 'Interrupt all', 'Send Esc to every working agent?', async () => {
      const { interrupted } = await view.host.request('interrupt', {});
      return `Interrupted ${plural(interrupted.length, 'agent')}.`;
    }),
};

export function runAction(view: View, action: ActionName, index = 0): void {
  HANDLERS[action]?.(view, index);
}

/** Gives typing to the menu, an open dialog or a direct key. False when none of them takes it. */
export function takeTyping(view: View, typing: Typing): boolean {
  const { keymap, dialog, isMenuOpen, isAttached } = view.state;
  const direct = typing.type === 'key' ? keymap.find('direct', typing) : undefined;
  if (isMenuOpen) {
    view.close();
    const binding = keymap.find('menu', typing);
    if (binding) runAction(view, binding.action, binding.index);
    // After the prefix, a key that crew would take goes to the member instead.
    else if (direct || typing.type === 'paste') view.host.type(typing);
  } else if (direct && !dialog?.takesEveryKey && (!isAttached || direct.action === 'prefix')) {
    if (dialog) view.close();
    runAction(view, direct.action, direct.index);
  } else if (dialog) {
    dialog.type(typing);
    view.set();
  } else if (keyNameOf(typing) === 'enter' && !view.state.scroll && focusedMember(view.state)?.state === 'exited')
    restart(view);
  else return false;
  return true;
}

export function goToSlot(view: View, slot: number): void {
  const member = view.state.snapshot.members.find((known) => known.slot === slot);
  const stopped = nameInSlot(view, slot);
  if (member) view.goTo(member.name);
  else if (stopped)
    confirm(view, `Resume ${stopped}`, `Bring ${stopped} back in its own conversation?`, () => resume(view, stopped));
  else openSummon(view, slot);
}

function nameInSlot({ state: { snapshot } }: View, slot: number): string | undefined {
  return [...snapshot.members, ...snapshot.stopped].find((known) => known.slot === slot)?.name;
}

function restart(view: View): void {
  const member = focusedMember(view.state);
  if (member?.state === 'exited') view.attemptHoldingInput(() => resume(view, member.name));
  else view.say('Only a member that has exited can be restarted.', 'alert');
}

function release(view: View, name: string | undefined): void {
  if (!name) {
    view.say('There is no member there to release.', 'alert');
    return;
  }
  confirm(view, `Release ${name}`, `Release ${name}? Its processes end. Its files and commits stay.`, async () => {
    if (view.state.focus === name) step(view, -1);
    await view.during(`Releasing ${name}`, () => view.host.request('release', { name }));
    return `Released ${name}.`;
  });
}

function step(view: View, direction: number): void {
  const { snapshot, focus } = view.state;
  const { members } = snapshot;
  const member = members.at((members.findIndex(({ name }) => name === focus) + direction) % members.length);
  if (member) view.goTo(member.name);
}

/** Goes to the next member that waits for the person, in any crew, and after those to members with a finished turn. */
function nextNeed(view: View): void {
  const { needs, members } = view.state.snapshot;
  const stops = new Map<string, () => void>();
  for (const need of needs) {
    const { member, elsewhere } = need;
    const name = elsewhere?.member ? `${elsewhere.stateDir} ${elsewhere.member}` : member;
    if (name) stops.set(name, () => goToNeed(view, need));
  }
  for (const { name, outcome } of members) if (outcome) stops.set(name, () => view.goTo(name));
  const index = [...stops.keys()].indexOf(focusedMember(view.state)?.name ?? '');
  const go = [...stops.values()][(index + 1) % stops.size];
  if (go) go();
  else if (needs.length > 0) openNeeds(view);
  else view.say('Nobody needs you.');
}

async function toggleWatchdog({ state, host }: View): Promise<string> {
  const { on, timeoutSeconds } = await host.request('watchdog', { action: state.snapshot.isWatchdogOn ? 'off' : 'on' });
  return on ? `The watchdog nudges the lead after ${timeoutSeconds} idle seconds.` : 'The watchdog is off.';
}

function toggleLayout(view: View, layout: 'grid' | 'full'): void {
  view.set({ layout: view.state.layout === layout ? 'single' : layout, isAttached: false });
}
