import { randomUUID } from 'node:crypto';
import { log } from '../base/log.ts';
import type { Adapter, Launched } from '../clients/adapter.ts';
import type { Place } from '../clients/registry.ts';
import type { Project } from '../project/project.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import type { OpenPane } from '../pty/host/messages.ts';
import type { HostLink } from '../pty/remote/host-link.ts';
import { RemotePane } from '../pty/remote/remote-pane.ts';
import type { Size } from '../pty/types.ts';
import type { CrewCommand } from './crew-command.ts';
import { filesDirOf, type HasSandbox, LaunchPlanner } from './launch-options.ts';
import { LACKS_TOOLS, Member } from './member.ts';
import { nameKey } from './names.ts';
import { Records } from './records/records.ts';
import type { RosterEntry } from './roster.ts';
import { SANDBOX_PLAN } from './sandbox/plan.ts';
import type { SshAgentLink } from './ssh-agent.ts';
import { StartTurns } from './start-turns.ts';
import { followTmux, inTmux } from './tmux.ts';

const UNWATCHED_SIZE: Size = { cols: 120, rows: 40 };

export interface Start {
  adapter: Adapter;
  place: Place;
  isResuming: boolean;
  /** Where to begin looking for a free slot. */
  firstSlot?: number;
  /** What the new member's notes begin with. */
  notes?(): (readonly [key: string, value: unknown])[];
}

/** The name of the member that a pane was opened for. */
export const memberNameOf = ({ id }: OpenPane): string => id.split(' ')[0]!;

/** Starts members' programs in panes of the terminal host. */
export class Launcher {
  readonly records = new Records(process.env);
  /** The size that a new pane would be shown in, while a viewer is attached. */
  viewerSize: () => Size | undefined = () => undefined;
  readonly #turns = new StartTurns();
  readonly #planner: LaunchPlanner;

  constructor(
    private readonly project: Project,
    private readonly crew: CrewCommand,
    sshAgent: SshAgentLink,
    private readonly host: HostLink,
    hasSandbox: HasSandbox,
  ) {
    this.#planner = new LaunchPlanner(project, crew, sshAgent, this.records, hasSandbox);
  }

  /** Checks that the program can start and waits for its turn. The function returned starts it. */
  async prepare(entry: RosterEntry, { adapter, place, isResuming, notes }: Start): Promise<() => Promise<Member>> {
    const options = await this.#planner.optionsFor(entry, adapter, place, isResuming);
    const { ownArgs, env, filesDir } = options;
    const [file = '', ...leadingArgs] = ownArgs.program;
    this.host.start();
    const added = await this.#turns.launch(adapter, file, options);
    const args = [...leadingArgs, ...ownArgs.rest, ...added.args];
    const direct = { file, args, cwd: entry.cwd, env: { ...env, ...added.env } };
    const tmux = entry.backend === 'tmux' ? await inTmux(direct, filesDir) : undefined;

    return async () => {
      const id = `${nameKey(entry.name)} ${randomUUID()}`;
      const kept = this.host.kept.section(id);
      // Before the pane opens, so that the next server finds no pane without its notes.
      for (const [key, value] of [...(notes?.() ?? []), ['env', env] as const]) kept.set(key, value);
      if (options.sandbox && !added.confinesItself) kept.set(SANDBOX_PLAN, options.sandbox);
      if (adapter.kind === 'agent' && !adapter.hasToolsInPlugin && !tmux?.isRunning) kept.set(LACKS_TOOLS, true);
      const setup = { size: this.viewerSize() ?? UNWATCHED_SIZE, historyLines: place.settings.historyLines };
      const opened = await this.host.ask('open', [id, tmux?.launch ?? direct, setup]).catch((error) => {
        kept.clear();
        throw new CrewError(`Cannot open a terminal for ${entry.name}: ${messageOf(error)}`, 'unreachable');
      });
      const member = this.#memberIn(opened!, entry, adapter, async () => added);
      if (tmux?.isRunning) {
        // The client's hooks stay silent until its next turn, and its input box may hold anything.
        member.reportHook();
        member.pane.hasDraft = true;
      }
      added.onStart?.(member);
      return member;
    };
  }

  /** Makes a member of a pane that an earlier server opened, and points its hooks and its `crew` at this version. */
  adopt(pane: OpenPane, entry: RosterEntry, adapter: Adapter, settings: Place['settings']): Member {
    let launched: Promise<Launched> | undefined;
    // Only a launch works out the client's rules, so one is prepared again when they are first asked for.
    const member = this.#memberIn(pane, entry, adapter, () => {
      const place = { env: member.env, cwd: entry.cwd, settings };
      launched ??= this.#planner.optionsFor(entry, adapter, place, true).then(adapter.launch);
      return launched;
    });
    try {
      this.crew.install();
      this.crew.installHook(filesDirOf(this.project, entry.name), entry.token);
    } catch (error) {
      log(error);
    }
    return member;
  }

  #memberIn(opened: OpenPane, entry: RosterEntry, adapter: Adapter, rules: Member['clientRules']): Member {
    const pane = new RemotePane(this.host, opened);
    if (entry.backend === 'tmux') followTmux(pane, filesDirOf(this.project, entry.name), adapter.kind === 'program');
    return new Member(entry, adapter, pane, this.host.kept.section(pane.id), rules);
  }
}
