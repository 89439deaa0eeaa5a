import type { KeptMap } from '../base/kept.ts';
import type { Adapter, Observed } from '../clients/adapter.ts';
import { isInteractiveShell } from '../clients/programs.ts';
import type { RemotePane } from '../pty/remote/remote-pane.ts';
import { judge, type Reading } from './state.ts';

/** How long a member with no evidence counts as starting. */
const STARTING_MS = { agent: 20_000, program: 3000, shell: 0 };
/** How long a hook outranks the screen. */
const HOOK_FRESH_MS = 700;
/** The same while the screen has yet to show a new turn. Drawing a long prompt can freeze it at idle for seconds. */
const TURN_SHOWN_MS = 10_000;
/** Codex draws its input box before it can submit, and before its trust dialog. A box that stays this long is real. */
const BOX_SETTLE_MS = 5000;
/** How long after a client is up its first hook may take. */
const FIRST_HOOK_MS = 15_000;
const NO_HOOKS =
  "crew's hooks do not run in it, so nothing guards its writes. Check its command and settings, and summon it again";

/** Gathers the evidence about one program's state: its own reports, its hooks and its screen. */
export class StateTracker {
  readonly #timers = new Map<string, NodeJS.Timeout>();
  #hook: (Reading & { isFresh: boolean }) | undefined;
  #screen: Observed | undefined;
  #hasEndedTurn = false;
  #isTurnUnseen = false;
  #firstHook: 'not due' | 'due' | 'overdue' | 'heard' = 'not due';
  /** The program is past its start-up, so an input box on screen means idle. */
  #isUp: boolean;

  constructor(
    private readonly pane: RemotePane,
    private readonly adapter: Adapter,
    private readonly notes: KeptMap<unknown>,
    private readonly onEvidence: () => void,
  ) {
    const known = notes.get<{ hook?: Reading }>('hooks');
    this.#isUp = adapter.kind !== 'agent' || Boolean(known);
    if (known) this.takeHook(known.hook);
    // The client may have moved on without a hook while no server ran.
    if (this.#hook && !adapter.hasPlugin) this.#hook.isFresh = false;
    this.#after('start', STARTING_MS[adapter.kind], () => notes.set('has started', true));
    pane.on('status', () => {
      this.#isUp ||= pane.status?.state === 'idle';
      this.#hasEndedTurn &&= pane.status?.state === 'working';
      onEvidence();
    });
    pane.on('exit', onEvidence);
    pane.on('prompt', () => {
      // A prompt is the only sign of a shell whose process crew cannot see, behind ssh for example.
      if (adapter.kind !== 'agent' && pane.status?.state === 'idle') pane.clearStatus();
      onEvidence();
    });
    pane.on('output', () => {
      if (this.needsScreen || (pane.status && adapter.kind !== 'agent')) onEvidence();
    });
  }

  /** There has been evidence of a state at some time. */
  get hasReported(): boolean {
    return Boolean(this.notes.get('has reported'));
  }

  /** Records that a hook has fired. Some hooks say nothing about the state. */
  takeHook(reading?: Reading): void {
    this.#isUp = true;
    if (reading || this.#firstHook !== 'heard') this.notes.set('hooks', { hook: reading });
    this.#firstHook = 'heard';
    if (!reading) return;
    this.#hook = { ...reading, isFresh: true };
    this.#hasEndedTurn = reading.outcome === 'done' && this.pane.status?.state === 'working';
    // A plugin reports every change, so its report stays valid until the next one.
    if (this.adapter.hasPlugin) return;
    this.#isTurnUnseen = Boolean(reading.startsTurn);
    this.#ageHook(reading.startsTurn ? TURN_SHOWN_MS : HOOK_FRESH_MS);
  }

  read(): Reading {
    const pane = this.pane;
    // Whatever was reported, text typed now would go to a shell.
    const isAtShell = this.adapter.kind !== 'shell' && this.hasReported && isInteractiveShell(pane.foreground);
    if (isAtShell) pane.clearStatus();
    const status = pane.status;
    const screen = this.#readScreen();
    if (this.#isTurnUnseen && screen && screen.state !== 'idle') {
      this.#isTurnUnseen = false;
      this.#ageHook(HOOK_FRESH_MS);
    }
    const isStarting = !(this.notes.get('has started') || this.hasReported) || this.#timers.has('settle');
    if (!this.hasReported && (status ?? this.#hook ?? screen)) this.notes.set('has reported', true);
    return isAtShell && !pane.exit
      ? { state: 'unknown' }
      : this.#untilFirstHook(
          judge({
            exit: pane.exit,
            status,
            hook: this.#hook,
            hasEndedTurn: this.#hasEndedTurn && !this.#hook?.isFresh,
            screen,
            isStarting,
          }),
        );
  }

  dispose(): void {
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  /** A client whose hooks were switched off in a way that crew could not foresee gets no mail, and needs the person. */
  #untilFirstHook(reading: Reading): Reading {
    const { kind, hooksStartLate } = this.adapter;
    if (kind !== 'agent' || this.#firstHook === 'heard' || reading.state === 'exited') return reading;
    const { state, outcome } = reading;
    // A dialog at the client's start may delay its hooks for any time.
    const isDue = state === 'working' || (state === 'idle' && (!hooksStartLate || outcome));
    if (state === 'blocked' || (state === 'idle' && !isDue)) this.#firstHook = 'not due';
    else if (isDue && this.#firstHook === 'not due') {
      this.#firstHook = 'due';
      this.#after('first hook', FIRST_HOOK_MS, () => {
        if (this.#firstHook === 'due') this.#firstHook = 'overdue';
      });
    }
    if (this.#firstHook === 'overdue') return { state: 'blocked', detail: NO_HOOKS };
    return state === 'idle' && isDue ? { state: 'starting' } : reading;
  }

  /** The screen is read when the program reports no state, work after its turn, or a question without its text. */
  get needsScreen(): boolean {
    if (this.adapter.hasPlugin && this.#hook) return false;
    const status = this.pane.status;
    return (
      Boolean(this.adapter.readState) &&
      (!status || this.#hasEndedTurn || (status.state === 'blocked' && !status.message))
    );
  }

  #readScreen(): Observed | undefined {
    if (!this.needsScreen) this.#screen = undefined;
    else if (!this.pane.isMidFrame) this.#screen = this.adapter.readState?.(this.pane.view);
    if (this.#isUp || this.#screen?.state !== 'idle') {
      clearTimeout(this.#timers.get('settle'));
      this.#timers.delete('settle');
      return this.#screen;
    }
    if (!this.#timers.has('settle')) this.#after('settle', BOX_SETTLE_MS, () => (this.#isUp = true));
    return undefined;
  }

  #ageHook(delayMs: number): void {
    this.#after('hook', delayMs, () => (this.#hook!.isFresh = false));
  }

  #after(name: string, delayMs: number, action?: () => void): void {
    clearTimeout(this.#timers.get(name));
    const fire = () => {
      this.#timers.delete(name);
      action?.();
      this.onEvidence();
    };
    this.#timers.set(name, setTimeout(fire, delayMs));
  }
}
