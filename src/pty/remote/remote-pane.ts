import { EventEmitter } from 'node:events';
import { log } from '../../base/log.ts';
import { CrewError } from '../../protocol/errors.ts';
import { Chunk } from '../chunk.ts';
import type { PaneHistory } from '../copy-mode.ts';
import type { HostedPane } from '../host/hosted-pane.ts';
import {
  type OpenPane,
  type PaneEvent,
  type PaneReport,
  TOO_MUCH_INPUT,
  type TypedDelivery,
} from '../host/messages.ts';
import type { Exit } from '../process.ts';
import { foregroundCommand } from '../process-tree.ts';
import { unwrapped, viewOf } from '../screen-text.ts';
import type { Status } from '../status.ts';
import type { Mouse, Rect, ScreenView, Size, Typing } from '../types.ts';
import type { HostLink } from './host-link.ts';

type Methods = {
  [Name in keyof HostedPane as HostedPane[Name] extends (...args: never) => unknown ? Name : never]: HostedPane[Name];
};

interface PaneEvents {
  /** Any report has come. */
  report: [];
  output: [];
  status: [];
  submit: [hadDraft: boolean];
  /** A shell has marked its prompt (OSC 133). */
  prompt: [];
  bell: [];
  clipboard: [base64: string];
  exit: [];
  /** The program has exited, or the pane has been closed. */
  closed: [];
}

/**
 * A pane of the terminal host, as the server knows it: by its last report. That may be as old as `reportWithin` allows,
 * so whoever is about to act on the screen must `look` first.
 */
export class RemotePane extends EventEmitter<PaneEvents> {
  readonly id: string;
  readonly pid: number;
  /** The message that an earlier server was typing, or had typed last. */
  readonly formerDelivery: TypedDelivery | undefined;
  status: Status | undefined;
  exit: Exit | undefined;
  /** When the person's input last reached the program, by performance.now(). */
  lastInputAt = Number.NEGATIVE_INFINITY;
  /** For a program in a nested terminal, as under tmux: the id of a process on that inner terminal. */
  innerPid: (() => number) | undefined;
  #report: PaneReport;
  #view: ScreenView | undefined;
  /** What the host has been told, by the method that tells it. A new host is told it all again. */
  readonly #settings = new Map<keyof Methods, unknown[]>();

  constructor(
    private readonly host: HostLink,
    { id, pid, delivery, report }: OpenPane,
  ) {
    super();
    this.setMaxListeners(0);
    this.id = id;
    this.pid = pid;
    this.formerDelivery = delivery;
    this.#report = report;
    this.#take(report);
    host.on('report', this.#take).on('replaced', this.#rejoin);
    // A report may have come before anyone listened.
    this.#tell('look');
    // The last server may have died with the guard held, for a delivery that needs no taking over.
    setImmediate(() => this.isHeld || this.#tell('release'));
  }

  get view(): ScreenView {
    this.#view ??= viewOf(this.#report.screen);
    return this.#view;
  }

  /** The visible text, with the rows of a wrapped line joined. */
  get unwrappedText(): string {
    return unwrapped(this.#report.screen);
  }

  get isMidFrame(): boolean {
    return this.#report.isMidFrame;
  }

  get modes(): PaneReport['modes'] {
    return this.#report.modes;
  }

  /** Input that the program has not read yet, beyond what the kernel holds. */
  get backlog(): number {
    return this.#report.backlog;
  }

  /** The person has typed during the delivery in progress. */
  get hasDeferred(): boolean {
    return this.#report.hasDeferred;
  }

  get isFrozen(): boolean {
    return this.#report.isFrozen;
  }

  get isHeld(): boolean {
    return this.#settings.has('hold');
  }

  /** Something was typed since the last Enter. */
  get hasDraft(): boolean {
    return this.#report.hasDraft;
  }

  set hasDraft(hasDraft: boolean) {
    this.#report.hasDraft = hasDraft;
    this.#ask('setDraft', [hasDraft]).catch(log);
  }

  /** The command that has the terminal now. Without /proc, only its name. */
  get foreground(): string[] {
    if (this.exit) return [];
    const name = this.#report.foreground;
    return name === undefined || this.innerPid ? foregroundCommand(this.innerPid?.() ?? this.pid) : [name];
  }

  /** Resolves when the last report is of this moment. */
  async look(): Promise<void> {
    await this.#ask('look', []);
  }

  async history(): Promise<PaneHistory> {
    const { chunks = [], cursor = { x: 0, rowsBelow: 0 } } = (await this.#ask('history', [])) ?? {};
    const unpacked = chunks.map((chunk) => Chunk.unpack(Buffer.from(chunk, 'base64')));
    return {
      chunks: unpacked.length > 0 ? unpacked : [Chunk.of(`${this.unwrappedText}\n`.replaceAll('\n', '\r\n'), 0)],
      cursor,
    };
  }

  /** The person's typing. Throws when it was dropped. */
  async type(typing: Typing): Promise<void> {
    const isTaken = await this.#ask('type', [typing], false);
    if (isTaken === undefined)
      throw new CrewError("The member's terminal was out of reach just then. Look whether the keys arrived.", 'failed');
    if (!isTaken) throw new CrewError(TOO_MUCH_INPUT, 'failed');
  }

  mouse(mouse: Mouse, rect: Rect): void {
    this.#tell('mouse', mouse, rect);
  }

  resize({ cols, rows }: Size): void {
    this.#set('resize', { cols, rows });
  }

  focus(isFocused: boolean): void {
    this.#set('focus', isFocused);
  }

  /** How long mere output may go unreported. */
  reportWithin(delayMs: number): void {
    this.#set('reportWithin', delayMs);
  }

  /** Keys that were deferred must not answer a dialog that opened meanwhile, which the person has not seen. */
  setDialogOpen(isOpen: boolean): void {
    this.#set('setDialogOpen', isOpen);
  }

  /** The body of one OSC 7501 report. */
  takeStatus(body: string): void {
    this.#tell('takeStatus', body);
  }

  clearStatus(): void {
    if (this.status) this.#tell('clearStatus', this.status);
    this.status = undefined;
  }

  /** Runs `work` with a fresh report and the person's input deferred. `id` and `text` tell the next server what it was for. */
  async hold<T>(id: string, text: string, work: () => Promise<T>): Promise<T> {
    if (this.isHeld) throw new Error('Another delivery holds the input guard.');
    this.#settings.set('hold', [id, text]);
    try {
      await this.#ask('hold', [id, text]);
      return await work();
    } finally {
      this.#settings.delete('hold');
      await this.#ask('release', []);
    }
  }

  /** During `hold`. False if the host died just then. A second call pastes only if the first did not. */
  async paste(pieces: string[]): Promise<boolean> {
    return Boolean(await this.#ask('paste', [pieces], false));
  }

  /** During `hold`. If the host dies just then, the key is dropped: the next host would press it without a look. */
  submit(key: Typing): void {
    this.#tell('submit', key);
  }

  /** During `hold`: keeps the screen as it is from now on. False if the person has typed meanwhile. */
  async freeze(): Promise<boolean> {
    return Boolean(await this.#ask('freeze', []));
  }

  close(): void {
    this.host.off('report', this.#take).off('replaced', this.#rejoin);
    this.host.ask('close', [this.id]).catch(() => {});
    this.emit('closed');
    this.removeAllListeners();
  }

  readonly #take = (report: PaneReport): void => {
    if (report.id !== this.id) return;
    const hasExited = report.exit && !this.exit;
    this.#report = report;
    this.#view = undefined;
    if (report.msSinceInput !== null) this.lastInputAt = performance.now() - report.msSinceInput;
    for (const event of report.events) this.#announce(event);
    if (JSON.stringify(report.status) !== JSON.stringify(this.status ?? null))
      this.#announce({ is: 'status', status: report.status });
    if (report.hasOutput) this.emit('output');
    if (hasExited) {
      this.exit = report.exit;
      this.emit('exit');
      this.emit('closed');
    }
    this.emit('report');
  };

  #announce(event: PaneEvent): void {
    if (event.is === 'status') this.status = event.status ?? undefined;
    if (event.is === 'submit') this.emit('submit', event.hadDraft);
    else if (event.is === 'clipboard') this.emit('clipboard', event.base64);
    else this.emit(event.is);
  }

  readonly #rejoin = (panes: OpenPane[]): void => {
    const lost = { ...this.#report, exit: { code: null, signal: 0 } };
    this.#take({ ...(panes.find(({ id }) => id === this.id)?.report ?? lost), events: [] });
    for (const [method, args] of this.#settings) this.host.tell('pane', this.id, method, ...args);
    this.#tell('look');
  };

  #set<Name extends keyof Methods>(method: Name, ...args: Parameters<Methods[Name]>): void {
    if (JSON.stringify(args) === JSON.stringify(this.#settings.get(method))) return;
    this.#settings.set(method, args);
    this.#tell(method, ...args);
  }

  #tell<Name extends keyof Methods>(method: Name, ...args: Parameters<Methods[Name]>): void {
    this.host.tell('pane', this.id, method, ...args);
  }

  #ask<Name extends keyof Methods>(method: Name, args: Parameters<Methods[Name]>, isRepeatable = true) {
    const answer = this.host.ask('pane', [this.id, method, ...args], isRepeatable);
    return answer as Promise<Awaited<ReturnType<Methods[Name]>> | undefined>;
  }
}
