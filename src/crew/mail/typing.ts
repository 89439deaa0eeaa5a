import { PROGRAM } from '../../clients/programs.ts';
import { keyNamed } from '../../pty/keys.ts';
import type { Member } from '../member.ts';
import { holdOn } from './readiness.ts';

/** How long a client may take to show a paste. */
export const SHOW_MS = 5000;
/** For a program whose box we cannot read: some take an Enter this soon after a paste for a line break. */
const PASTE_GAP_MS = 150;
/** How long an Enter may take to have an effect, first and second time. */
const SUBMIT_MS = [600, 2000];
/** A turn that opens with a dialog is reported as working first. Deferred keys wait this long for the dialog. */
const DIALOG_MS = 300;
const OWN_WORK_MS = 3000;
/** How many characters at the end of a text are enough to recognise it. */
const TAIL_LENGTH = 12;

/** Without bracketed paste, a terminal takes only one short line at a time, and a tab completes a word. */
const MAX_PLAIN_LINE_BYTES = 900;
/** Claude Code redraws its box for each paste: 250 take a quarter of a second, and 2500 take five. */
const MAX_PASTES = 500;

/** Characters that take no room, outside an emoji, and Unicode's own line breaks. Clients drop or change them. */
const INVISIBLE =
  /(?!(?<=\p{ExtPict})\ufe0f|(?<=[\p{ExtPict}\p{EMod}]\ufe0f?)\u200d\p{ExtPict})[\p{DI}\p{Cf}\u2028\u2029]/u;

export interface Typing {
  text: string;
  submitKey: string;
  /** How far an earlier server got: 1 if it pasted the text, and more if it also pressed Enter. */
  writes: number;
  /** True once the member's conversation has reported the text. */
  isReceived(): boolean;
}

/** A text that may not have been submitted. */
export interface Unsent {
  problem: string;
  /** The input box has shown it. */
  wasShown?: boolean;
  /** Enter has been pressed for it. */
  wasPressed?: boolean;
  /** The client has drawn something since the last Enter. */
  hasDrawn?: boolean;
}

/**
 * Pastes and submits, looking before each Enter. Call it only with the guard held, for an idle member with an empty box.
 * Returns nothing when the text was submitted.
 */
export async function typeInto(
  member: Member,
  { text, submitKey, writes, isReceived }: Typing,
): Promise<Unsent | undefined> {
  const { pane, adapter } = member;
  let turns = member.state === 'idle' ? member.turns : undefined;
  const hasLeftIdle = () => member.isGone || member.turns !== turns;
  const isInBox = () => holdsText(member, text);
  const lookAgain = async () => {
    await pane.look();
    member.refresh();
  };

  const pieces = adapter.splitPaste?.(text) ?? [text];
  if (writes === 0 && !(await pane.paste(pieces))) {
    await lookAgain();
    if (!holdOn(member)) await pane.paste(pieces);
  }
  if (writes <= 1) {
    const isShown = adapter.inputBox
      ? await member.until(() => hasLeftIdle() || isInBox(), SHOW_MS)
      : await waitForWrite(member, hasLeftIdle);
    if (isShown && adapter.submitDelayMs) await member.until(hasLeftIdle, adapter.submitDelayMs);
    await lookAgain();
    // A client may do a moment's work of its own, as Claude Code does after a resume, and keep the text in its box.
    const isBack = () => member.state === 'idle' && isInBox();
    const isWorthWaiting = adapter.inputBox && hasLeftIdle() && ['working', 'idle'].includes(member.state);
    if (isWorthWaiting && (await member.until(isBack, OWN_WORK_MS))) turns = member.turns;
    const cause = hasLeftIdle() ? describeChange(member) : !isShown && 'the input box did not show it';
    if (cause) return { problem: `it was typed but not submitted, because ${cause}`, wasShown: isInBox() };
  }

  let outputs = 0;
  for (const [index, waitMs] of SUBMIT_MS.entries()) {
    const wasPressedBefore = index < writes - 1;
    outputs = member.outputs;
    if (!wasPressedBefore) pane.submit(keyNamed(submitKey));
    const hasGone = await member.until(() => isReceived() || hasLeftIdle() || hasLeftBox(member, text), waitMs);
    if (!hasGone) await lookAgain();
    if (hasGone || hasLeftIdle() || !isInBox()) {
      pane.hasDraft = false;
      await pane.look();
      if (pane.hasDeferred) await member.until(() => member.isAsking, DIALOG_MS);
      return undefined;
    }
  }
  const problem = 'it was not submitted: the text is still in the input box';
  return { problem, wasShown: true, wasPressed: true, hasDrawn: member.outputs !== outputs };
}

export function holdsText(member: Member, text: string): boolean {
  return !member.pane.isMidFrame && (member.adapter.inputBox ? boxHolds(member, text) : endsAtCursor(member, text));
}

/** A box that is out of sight may only be half drawn. */
export function hasLeftBox(member: Member, text: string): boolean {
  const { pane, adapter } = member;
  return !pane.isMidFrame && adapter.inputBox?.(pane.view) !== undefined && !holdsText(member, text);
}

export function canType({ pane, adapter }: Member, text: string): boolean {
  if (adapter.takesByFile?.test(text) || (adapter.isUntested && text.includes('\t'))) return false;
  // Claude Code also composes accents, which would change a file's name or a line of a patch.
  if (adapter.name !== PROGRAM.name && (INVISIBLE.test(text) || text.normalize() !== text)) return false;
  if (pane.modes.hasBracketedPaste) return (adapter.splitPaste?.(text).length ?? 1) <= MAX_PASTES;
  return !/[\t\n]/.test(text) && Buffer.byteLength(text) <= MAX_PLAIN_LINE_BYTES;
}

async function waitForWrite(member: Member, hasLeftIdle: () => boolean): Promise<boolean> {
  for (let waited = 0; waited < SHOW_MS; waited += PASTE_GAP_MS) {
    await member.pane.look();
    const isWritten = member.pane.backlog === 0;
    if ((await member.until(hasLeftIdle, PASTE_GAP_MS)) || member.isGone || isWritten) return true;
  }
  return false;
}

/** The box shows our text, or its end when it scrolls, and nothing else. */
function boxHolds({ pane, adapter }: Member, text: string): boolean {
  const box = adapter.inputBox?.(pane.view)?.trim();
  if (!box) return false;
  return adapter.foldedPaste?.test(box) || lettersAndDigits(text).endsWith(lettersAndDigits(box));
}

function endsAtCursor({ pane }: Member, text: string): boolean {
  const { lines, cursor } = pane.view;
  const before = lettersAndDigits(lines[cursor.y]!.slice(0, cursor.x));
  const tail = lettersAndDigits(text.slice(text.lastIndexOf('\n') + 1)).slice(-TAIL_LENGTH);
  return before !== '' && tail !== '' && (before.endsWith(tail) || tail.endsWith(before));
}

/** Only letters and digits survive a client's wrapping, indenting and rendering. */
function lettersAndDigits(text: string): string {
  return text.normalize('NFKD').replace(/[^\p{L}\p{N}]/gu, '');
}

function describeChange(member: Member): string {
  if (member.isGone || member.state === 'exited') return `${member.name} ended`;
  return member.isAsking ? 'a dialog opened' : `${member.name} did not stay idle`;
}
