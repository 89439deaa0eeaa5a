import type { Args, CommandName, Result } from '../catalog/types.ts';
import type { Finding } from '../crew/records/kb.ts';
import type { Outcome } from '../protocol/command.ts';
import type { Comment, DiffInfo } from '../protocol/diff.ts';
import { messageOf } from '../protocol/errors.ts';
import type { Permissions } from '../protocol/members.ts';
import type { OfficeFeed, OfficeNews } from '../protocol/office.ts';
import type { OutlineRow } from '../protocol/plans.ts';
import type { Room } from '../protocol/runs.ts';
import type { ClientChoice, Snapshot } from '../protocol/snapshot.ts';
import { lastLine, oneLine } from '../protocol/text.ts';
import type { Typing } from '../pty/types.ts';
import type { Look } from '../tasks/review/look.ts';
import type { Dialog } from './dialogs/dialog.ts';
import { Keymap } from './keymap.ts';
import type { ViewState, ViewStore } from './store.ts';
import type { Tone } from './surface.ts';

const TOAST_MS = 5000;
const WAIT_TICK_MS = 1000;

export interface PerformOptions {
  onProgress?(text: string): void;
  /** A command on the server usually ends when its view does. */
  outlastsView?: boolean;
}

/** What a view may ask of the server. */
export interface Host {
  /** Runs a command as the person. Its result is given as data and in the words that a shell would print. */
  perform<Name extends CommandName>(
    name: Name,
    args: Args<Name>,
    options?: PerformOptions,
  ): Promise<Outcome<Result<Name>>>;
  request<Name extends CommandName>(name: Name, args: Args<Name>): Promise<Result<Name>>;
  look(id: string, options: Look): Promise<{ info: DiffInfo; patch: string }>;
  /** Returns all of the task's unsent comments. */
  saveComment(id: string, comment: Comment): Promise<Comment[]>;
  /** The installed agent clients, the default first. */
  agentClients(): ClientChoice[];
  personaNames(): string[];
  /** One persona, or undefined if it cannot be read. Reading all personas at once would take longer than a frame. */
  persona(
    name: string,
  ): { name: string; description: string; client?: string; room?: Room; permissions?: Permissions } | undefined;
  /** Follows what only the Office shows, until the signal is raised. */
  watchOffice(onNews: (news: OfficeNews) => void, signal: AbortSignal): OfficeFeed;
  /** All of a request, or of a message to the person, of which the snapshot has only the start. */
  fullTextOfNeed(id: string): string | undefined;
  planOutline(): OutlineRow[];
  searchKb(query: string): Finding[];
  changeSetting(path: string[], value: unknown): void;
  settingsPath: string;
  /** Types into the focused member. */
  type(typing: Typing): void;
  /** Keys typed until the work is done go to wherever it leaves the view. */
  holdInput(work: Promise<unknown>): void;
  beginScroll(): void;
  pasteCopied(): void;
  /** Starts another crew's server if need be. Fails when it cannot be used. */
  reachCrew(stateDir: string): Promise<unknown>;
  /** Hands the terminal to another crew, whose view opens at the need with this id. */
  switchToCrew(stateDir: string, need?: string): void;
  leave(): void;
}

/** One viewer's state, and the small steps that actions and dialogs are made of. */
export class View {
  readonly #life = new AbortController();
  #toastTimer: NodeJS.Timeout | undefined;

  constructor(
    readonly store: ViewStore,
    readonly host: Host,
  ) {}

  /** Aborted when the viewer has gone. */
  get signal(): AbortSignal {
    return this.#life.signal;
  }

  get state(): ViewState {
    return this.store.getState();
  }

  set(change: Partial<ViewState> = {}): void {
    this.store.setState(change);
  }

  /** Takes the crew's latest state. If the focused member goes, the focus stays empty: keys could answer another's dialog. */
  update(snapshot: Snapshot): void {
    const { members, settings } = snapshot;
    const { focus, snapshot: before } = this.state;
    const keymap = settings === before.settings ? this.state.keymap : new Keymap(settings.keys);
    const isFocused = ({ name }: { name: string }) => name === focus;
    const isPresent = members.some(isFocused);
    const hasLostFocus =
      !isPresent && members.length > 0 && (before.members.some(isFocused) || this.state.hasLostFocus);
    this.set({ snapshot, keymap, focus: isPresent || hasLostFocus ? focus : members[0]?.name, hasLostFocus });
  }

  goTo(name: string): void {
    this.set({ focus: name, hasLostFocus: false, jumps: this.state.jumps + 1 });
  }

  /** Goes to a member, and closes any dialog or page that would hide its pane. */
  showMember(name: string): void {
    this.set({ dialog: undefined, isMenuOpen: false });
    this.goTo(name);
  }

  open(dialog: Dialog): void {
    this.set({ dialog, isMenuOpen: false });
  }

  close(): void {
    this.set({ dialog: undefined, isMenuOpen: false });
  }

  say(text: string, tone: Tone = 'good'): void {
    clearTimeout(this.#toastTimer);
    this.#toastTimer = setTimeout(() => this.set({ toast: undefined }), tone === 'bad' ? 2 * TOAST_MS : TOAST_MS);
    this.set({ toast: { text: oneLine(text), tone } });
  }

  /** Does some work, and shows what it returns or why it failed. */
  async attempt(work: () => unknown): Promise<void> {
    try {
      const report = await work();
      if (typeof report === 'string' && report) this.say(report);
    } catch (error) {
      this.say(messageOf(error), 'bad');
    }
  }

  /** Like `attempt`. Keys that are typed meanwhile wait, and then go to whatever the work has opened. */
  attemptHoldingInput(work: () => unknown): void {
    this.host.holdInput(this.attempt(work));
  }

  /** Names the work in the bottom line, with its seconds, from the first second to its end. */
  async during<T>(doing: string, work: (onProgress: (text: string) => void) => Promise<T>): Promise<T> {
    const wait = { doing: oneLine(doing), since: Date.now(), progress: '' };
    const isShown = () => this.state.waits.includes(wait);
    const tick = () => this.set(isShown() ? {} : { waits: [...this.state.waits, wait] });
    const timer = setInterval(tick, WAIT_TICK_MS);
    try {
      return await work((text) => {
        wait.progress = oneLine(lastLine(text.trimEnd()), 100) || wait.progress;
      });
    } finally {
      clearInterval(timer);
      if (isShown()) this.set({ waits: this.state.waits.filter((other) => other !== wait) });
    }
  }

  dispose(): void {
    this.close();
    this.#life.abort();
    clearTimeout(this.#toastTimer);
  }
}
