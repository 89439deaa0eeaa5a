// A message that crew has pasted and could not submit, because the client was slow or opened a dialog.
import type { Member } from '../member.ts';
import { hasLeftBox, holdsText, SHOW_MS, type Unsent } from './typing.ts';

const NOTE = 'own text';
/** A client that has just caught up may still have an earlier Enter to read. */
const CATCH_UP_MS = 600;

interface Note extends Unsent {
  id: string;
  text: string;
  /** When crew let the person type again, in milliseconds since 1970. */
  at: number;
}

/** `taken` means that an earlier Enter has worked after all. */
type Fate = 'in the box' | 'taken' | 'lost';

/** Watches crew's text in a member's input box while the person is free to type there. */
export class OwnText {
  /** By performance.now(). Later input of the person's may have changed the text. */
  #untouchedUntil: number;
  #isGivenUp = false;

  constructor(
    private readonly member: Member,
    readonly note: Note,
  ) {
    this.#untouchedUntil = performance.now() - (Date.now() - note.at);
  }

  /** The text that an earlier server left. */
  static keptBy(member: Member): OwnText | undefined {
    const note = member.notes.get<Note>(NOTE);
    return note && new OwnText(member, note);
  }

  keep(): void {
    this.member.notes.set(NOTE, this.note);
  }

  forget(): void {
    this.member.notes.delete(NOTE);
  }

  get isInBox(): boolean {
    return this.member.state === 'idle' && holdsText(this.member, this.note.text);
  }

  get isTouched(): boolean {
    return this.member.pane.lastInputAt > this.#untouchedUntil;
  }

  giveUp(): void {
    this.#isGivenUp = true;
    this.member.emit('activity');
  }

  /** Has no time limit while the client may only be slow: a second paste would join the first. */
  async fate(isReceived: () => boolean): Promise<Fate> {
    const { member, note } = this;
    const { turns, outputs } = member;
    const isTaken = () =>
      isReceived() || (note.wasPressed && (member.turns !== turns || hasLeftBox(member, note.text)));
    const isOver = () => {
      // Keys that answer a dialog do not reach the box.
      if (member.isAsking) this.#untouchedUntil = performance.now();
      return isTaken() || this.#isGivenUp || this.isTouched || member.state === 'exited';
    };
    // A client that has drawn nothing since the paste has yet to read the Enter too.
    const isReady = () => this.isInBox && (!note.wasPressed || note.hasDrawn || member.outputs !== outputs);
    const isMissing = () => member.state === 'idle' && !this.isInBox && (note.wasShown || member.turns !== turns);

    await member.until(() => isOver() || isReady() || isMissing());
    if (isMissing()) await member.until(() => isOver() || !isMissing(), SHOW_MS);
    else if (note.wasPressed) await member.until(isOver, CATCH_UP_MS);
    if (isTaken()) return 'taken';
    if (member.isGone || isOver() || isMissing()) return 'lost';
    return isReady() ? 'in the box' : this.fate(isReceived);
  }
}
