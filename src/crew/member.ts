import { EventEmitter } from 'node:events';
import type { MemberInfo, State } from '../protocol/members.ts';
import { oneLine } from '../protocol/text.ts';
import type { Pane } from '../pty/pane.ts';
import type { Adapter, Observed } from './clients/adapter.ts';
import { isShellName } from './clients/registry.ts';
import type { RosterEntry } from './roster.ts';
import { judge, type Reading } from './state.ts';

/** How long a member with no evidence counts as starting. */
const STARTING_MS = { agent: 20_000, program: 3000, shell: 0 };
/** How long a hook outranks the screen. */
const HOOK_FRESH_MS = 700;
const SCREEN_CHECK_MS = 100;
/** Codex draws its input box before it can submit, and before its trust dialog. A box that stays this long is real. */
const BOX_SETTLE_MS = 5000;

interface MemberEvents {
  /** Its state, or anything else in `info`. */
  change: [];
  /** Anything at all: output, input, a report. */
  activity: [];
}

/** A name, a client and a terminal, and what is known about its state. */
export class Member extends EventEmitter<MemberEvents> {
  entry: RosterEntry;
  readonly adapter: Adapter;
  readonly pane: Pane;
  /** Proves a process to be this member's. */
  readonly token: string;
  readonly startedAt = performance.now();
  /** It has given evidence of a state at some time. */
  hasReported = false;
  /** Counts the times that it has been seen to be anything but idle. */
  turns = 0;
  isGone = false;
  #reading: Reading = { state: 'starting' };
  #since = Date.now();
  #isSeen = true;
  #hook: (Reading & { isFresh: boolean }) | undefined;
  #screen: Observed | undefined;
  #isStarting = true;
  /** It is known to be past its start-up, so that an input box on screen means idle. */
  #isUp = false;
  /** The program that had the terminal at the last status report. */
  #reporter = '';
  readonly #timers = new Map<string, NodeJS.Timeout>();

  constructor(entry: RosterEntry, adapter: Adapter, pane: Pane, token: string) {
    super();
    this.setMaxListeners(0);
    this.entry = entry;
    this.adapter = adapter;
    this.pane = pane;
    this.token = token;
    this.#after('start', STARTING_MS[adapter.kind], () => {
      this.#isStarting = false;
    });
    pane.on('status', () => {
      this.#reporter = pane.foreground;
      this.#isUp ||= pane.status.current?.state === 'idle';
      this.#update();
    });
    pane.on('exit', () => this.#update());
    pane.on('input', () => this.emit('activity'));
    pane.on('output', () => {
      const needsLook = this.#needsScreen || (pane.status.current && adapter.kind !== 'agent');
      if (needsLook && !this.#timers.has('look')) this.#after('look', SCREEN_CHECK_MS);
      this.emit('activity');
    });
  }

  get name(): string {
    return this.entry.name;
  }

  get state(): State {
    return this.#reading.state;
  }

  get hasCrashed(): boolean {
    const { exit } = this.pane;
    // A shell's exit code is that of the person's last command.
    return exit !== undefined && (exit.signal !== 0 || (exit.code !== 0 && this.adapter.kind !== 'shell'));
  }

  /** False from the end of a turn, or of the program, until the person has looked. */
  get isSeen(): boolean {
    return this.#isSeen;
  }

  get info(): MemberInfo {
    const { name, client, cwd, role = null, permissions, slot } = this.entry;
    const { state, detail, outcome } = this.#reading;
    return {
      ...{
        name,
        client,
        state,
        pid: this.pane.exit ? null : this.pane.pid,
        cwd,
        backend: 'embedded',
        role,
        task: null,
      },
      ...{ detail: detail ? oneLine(detail) : null, outcome: (!this.#isSeen && outcome) || null },
      ...{ since: this.#since, permissions, slot },
    };
  }

  /** A hook has fired. Some say nothing about the state. */
  reportHook(reading?: Reading): void {
    this.#isUp = true;
    if (reading) {
      const hook = { ...reading, isFresh: true };
      this.#hook = hook;
      this.#after('hook', HOOK_FRESH_MS, () => {
        hook.isFresh = false;
      });
    }
    this.#update();
  }

  markSeen(): void {
    if (this.#isSeen) return;
    this.#isSeen = true;
    this.emit('change');
  }

  /** Looks at the evidence again, for a caller that is about to act on the state. */
  refresh(): void {
    this.#update(true);
  }

  /** Waits until the condition holds. False if time runs out, the member goes or the signal is raised first. */
  until(condition: () => boolean, timeoutMs?: number, signal?: AbortSignal): Promise<boolean> {
    return new Promise((resolve, reject) => {
      const check = (isLast: boolean) => {
        try {
          const holds = !this.isGone && condition();
          if (!holds && !isLast && !this.isGone) return;
          resolve(holds);
        } catch (error) {
          reject(error);
        }
        clearTimeout(timer);
        this.off('activity', onActivity);
        signal?.removeEventListener('abort', giveUp);
      };
      const onActivity = () => check(false);
      const giveUp = () => check(true);
      const timer = timeoutMs === undefined ? undefined : setTimeout(giveUp, timeoutMs);
      this.on('activity', onActivity);
      signal?.addEventListener('abort', giveUp);
      check(false);
    });
  }

  dispose(): void {
    this.isGone = true;
    this.emit('activity');
    this.removeAllListeners();
    for (const timer of this.#timers.values()) clearTimeout(timer);
    this.pane.dispose();
  }

  #update(isQuiet = false): void {
    const { pane, adapter } = this;
    // A report is void once its program has handed the terminal back to a shell.
    if (pane.status.current && adapter.kind !== 'agent') {
      const { foreground } = pane;
      if (foreground !== this.#reporter && isShellName(foreground)) pane.status.clear();
    }
    const status = pane.status.current;
    const screen = this.#readScreen();
    const isStarting = (this.#isStarting && !this.hasReported) || this.#timers.has('settle');
    const next = judge({ exit: pane.exit, status, hook: this.#hook, screen, isStarting });
    this.hasReported ||= Boolean(status ?? this.#hook ?? screen);

    const last = this.#reading;
    // A client that reports plain `idle` after `done` has not undone its turn.
    const isSame =
      next.state === last.state &&
      (next.state === 'idle' ? !next.outcome || next.outcome === last.outcome : next.detail === last.detail);
    if (!isSame) {
      if (next.state !== last.state) this.#since = Date.now();
      // The screen and the hook word the same question differently, and come at different times.
      const isReworded = next.state === 'blocked' && last.state === 'blocked' && !status?.message;
      if ((next.state !== 'idle' && !isReworded) || next.outcome) this.turns++;
      this.#isSeen = !next.outcome && next.state !== 'exited';
      this.#reading = next;
      this.emit('change');
    }
    if (!isSame || !isQuiet) this.emit('activity');
  }

  /** It reports no state, or a question without its text. */
  get #needsScreen(): boolean {
    const status = this.pane.status.current;
    return Boolean(this.adapter.readState) && (!status || (status.state === 'blocked' && !status.message));
  }

  #readScreen(): Observed | undefined {
    const { pane, adapter } = this;
    if (!this.#needsScreen) this.#screen = undefined;
    else if (!pane.frames.isMidFrame) this.#screen = adapter.readState?.(pane.screen.view());
    if (this.#isUp || this.#screen?.state !== 'idle') {
      clearTimeout(this.#timers.get('settle'));
      this.#timers.delete('settle');
      return this.#screen;
    }
    if (!this.#timers.has('settle')) {
      this.#after('settle', BOX_SETTLE_MS, () => {
        this.#isUp = true;
      });
    }
    return undefined;
  }

  #after(name: string, delayMs: number, action?: () => void): void {
    clearTimeout(this.#timers.get(name));
    const fire = () => {
      this.#timers.delete(name);
      action?.();
      this.#update();
    };
    this.#timers.set(name, setTimeout(fire, delayMs));
  }
}
