// Runs the person's `notify` command when there is news and no viewer to show it. One call runs at a time.
import { EventEmitter } from 'node:events';
import { homedir } from 'node:os';
import type { KeptMap } from '../../base/kept.ts';
import { runShell } from '../../base/shell.ts';
import { paneEnvironment } from '../../project/environment.ts';
import { messageOf } from '../../protocol/errors.ts';
import { PERSON } from '../../protocol/members.ts';
import type { Need } from '../../protocol/snapshot.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { AttentionParts } from '../parts.ts';

/** Items that arrive within this time of the first item go into the same call. */
const GATHER_MS = 1500;
const MAX_LINES = 20;
const MAX_LINE_LENGTH = 200;
/** The text and the command reach the shell only as variables, so neither can change what this line does. */
const SCRIPT = `printf '%s\\n' "$CREW_TEXT" | /bin/sh -c "$CREW_NOTIFY"`;
/** These are kept from an earlier environment: a login over SSH lacks them, but the desktop is still there. */
const DESKTOP_VARIABLES = /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR|DBUS_SESSION_BUS_ADDRESS)$/;

export class Notifier extends EventEmitter<{ change: [] }> {
  readonly #kept: KeptMap<unknown>;
  #known = new Set<string>();
  #fresh = new Map<string, Need>();
  readonly #finished = new Set<string>();
  #fault: { command: string; text: string } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #isRunning = false;

  constructor(private readonly app: AttentionParts) {
    super();
    this.#kept = app.kept.section('notifier');
    app.members.on('joined', ({ entry, env }, isNew) => {
      if ((isNew && entry.summonedBy === PERSON.name) || !this.#env) this.adopt(env);
    });
    // A failed turn is left out here, since it is reported as a need.
    app.turns.on('ended', ({ member, outcome, byPerson }) => {
      if (!byPerson || outcome === 'failed' || !this.#command) return;
      this.#finished.add(member);
      this.#gather();
    });
  }

  get isBusy(): boolean {
    return this.#isRunning || this.#timer !== undefined;
  }

  /** Why the last call failed, while the command is still the same. */
  get fault(): string | undefined {
    return this.#fault?.command === this.app.settings.current.notify ? this.#fault?.text : undefined;
  }

  /** The command runs in the person's latest environment, which is kept only in memory. */
  adopt(env: Environment): void {
    const desktop = Object.entries(this.#env ?? {}).filter(([name]) => DESKTOP_VARIABLES.test(name));
    this.#kept.set('env', { ...Object.fromEntries(desktop), ...env });
  }

  /** At the server's start. Of these needs, only those that arose while no server ran are news. */
  know(needs: Need[]): void {
    this.#known = new Set(this.#kept.get<string[]>('told') ?? needs.map(({ id }) => id));
  }

  update(needs: Need[]): void {
    const isNews = ({ id }: Need) => id !== NOTIFY_NEED && (!this.#known.has(id) || this.#fresh.has(id));
    this.#fresh = new Map(this.#command ? needs.filter(isNews).map((need) => [need.id, need]) : []);
    this.#known = new Set(needs.map(({ id }) => id));
    const told = [...this.#known].filter((id) => !this.#fresh.has(id));
    if (told.join() !== this.#kept.get<string[]>('told')?.join()) this.#kept.set('told', told);
    this.#gather();
  }

  dismiss(): void {
    this.#fault = undefined;
    this.emit('change');
  }

  dispose(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  get #env(): Environment | undefined {
    return this.#kept.get('env');
  }

  /** The command, unless somebody would see the news anyway. */
  get #command(): string | null {
    const { settings, viewers, statusSubscribers, stopping } = this.app;
    return viewers.isEmpty && statusSubscribers.isEmpty && !stopping.aborted ? settings.current.notify : null;
  }

  #gather(): void {
    if (!this.isBusy && this.#fresh.size + this.#finished.size > 0)
      this.#timer = setTimeout(() => this.#flush(), GATHER_MS);
  }

  async #flush(): Promise<void> {
    const command = this.#command;
    const lines = [
      ...[...this.#fresh.values()].map(({ subject, text }) => `${subject} ${text}`),
      ...[...this.#finished].map((name) => `${name} is done`),
    ];
    this.#fresh.clear();
    this.#finished.clear();
    this.#timer = undefined;
    if (command && lines.length > 0) {
      this.#isRunning = true;
      const text = await this.#run(command, lines).catch(messageOf);
      this.#fault = text ? { command, text } : undefined;
      this.#isRunning = false;
    }
    this.emit('change');
  }

  /** Returns what went wrong, if anything did. */
  async #run(command: string, lines: string[]): Promise<string | undefined> {
    const { project, settings } = this.app;
    const shown = lines.slice(0, MAX_LINES).map((line) => oneLine(line, MAX_LINE_LENGTH));
    if (lines.length > shown.length) shown.push(`and ${lines.length - shown.length} more`);
    const env = {
      ...paneEnvironment(this.#env ?? {}),
      CREW_NOTIFY: command,
      CREW_TITLE: oneLine(`crew ${project.name}`),
      CREW_TEXT: shown.join('\n'),
      CREW_FOLDER: project.root,
    };
    // In the repository, a relative path in the command would run the repository's file.
    const options = { cwd: homedir(), env, timeoutSeconds: settings.current.notifyTimeoutSeconds };
    const { ok, ending, output } = await runShell(SCRIPT, options);
    return ok ? undefined : `${ending}. ${output.trimStart().slice(-MAX_LINE_LENGTH)}`;
  }
}

/** The id of the need that says why the person's `notify` command failed. */
export const NOTIFY_NEED = 'notify';
