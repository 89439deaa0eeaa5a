// Whether a member can take a typed message: never, later or now.
import type { Member } from '../member.ts';

/** A key takes a moment to show in the box, or to start a turn. */
const INPUT_SETTLE_MS = 400;
/** A program that has reported no state after this long is assumed never to report one. */
const FIRST_REPORT_MS = 10_000;

export interface Hold {
  reason: string;
  /** When to look again, if nothing happens before. */
  retryMs?: number;
  /** The screen is half drawn, so it tells nothing new about the input box. */
  isMidFrame?: boolean;
}

/** Why this member cannot take messages at all. */
export function refusalOf(member: Member): string | undefined {
  const { name, adapter } = member;
  if (adapter.kind === 'shell')
    return `${name} is a shell, where a message would run as a command; crew keys types into it`;
  if (member.state === 'exited') return `${name} has exited`;
  if (mayNeverReport(member) && performance.now() - member.startedAt >= FIRST_REPORT_MS) {
    return `${name} never reports a state (OSC 7501), so there is no safe moment to type`;
  }
  return undefined;
}

export function isSilent({ adapter, hasReported }: Member): boolean {
  return adapter.kind === 'program' && !adapter.readState && !hasReported;
}

/** A client that was chosen for a task or a pipeline is waited for, however slowly it starts. */
function mayNeverReport(member: Member): boolean {
  return isSilent(member) && !member.entry.task && !member.entry.run;
}

/** Why a message must wait. Nothing means that the member is idle and its input box is seen to be empty. */
export function holdOn(member: Member): Hold | undefined {
  const { pane, adapter } = member;
  if (member.state === 'idle') member.refresh();
  if (member.state !== 'idle') {
    const retryMs = mayNeverReport(member) ? member.startedAt + FIRST_REPORT_MS - performance.now() : undefined;
    return { reason: member.state, retryMs };
  }
  const quietMs = performance.now() - pane.lastInputAt;
  if (quietMs < INPUT_SETTLE_MS) return { reason: 'draft', retryMs: INPUT_SETTLE_MS - quietMs };
  if (!adapter.inputBox) return (adapter.isBoxEmpty?.(pane.view) ?? !pane.hasDraft) ? undefined : { reason: 'draft' };
  if (pane.isMidFrame || !pane.modes.hasBracketedPaste) return { reason: 'starting', isMidFrame: pane.isMidFrame };
  return adapter.inputBox(pane.view) === '' ? undefined : { reason: 'draft' };
}
