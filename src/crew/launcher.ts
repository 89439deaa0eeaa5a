import { randomBytes } from 'node:crypto';
import { statSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import { findExecutable } from '../core/executables.ts';
import type { Project } from '../core/project.ts';
import { CrewError, messageOf } from '../protocol/errors.ts';
import { oneLine } from '../protocol/text.ts';
import { Pane } from '../pty/pane.ts';
import type { Colours } from '../pty/queries.ts';
import type { Size } from '../pty/types.ts';
import { briefingFor } from './briefing.ts';
import type { Adapter } from './clients/adapter.ts';
import { commandOf, type Place } from './clients/registry.ts';
import type { CrewCommand } from './crew-command.ts';
import { paneEnvironment } from './environment.ts';
import { Member } from './member.ts';
import type { RosterEntry } from './roster.ts';
import type { SshAgentLink } from './ssh-agent.ts';

/** Copies of a client that start together can spoil their shared login by each refreshing it. */
const STAGGER_MS = 500;
const UNWATCHED_SIZE: Size = { cols: 120, rows: 40 };

/** Starts members' programs. */
export class Launcher {
  /** The colours of the terminal that was last attached. */
  readonly colours: Colours = new Map();
  /** The size that a new pane would be shown in, while a viewer is attached. */
  viewerSize: () => Size | undefined = () => undefined;
  readonly #project: Project;
  readonly #crew: CrewCommand;
  readonly #sshAgent: SshAgentLink;
  readonly #nextStart = new Map<string, number>();

  constructor(project: Project, crew: CrewCommand, sshAgent: SshAgentLink) {
    this.#project = project;
    this.#crew = crew;
    this.#sshAgent = sshAgent;
  }

  /** Checks that the program can start and waits for its turn. The function returned starts it. */
  async prepare(entry: RosterEntry, adapter: Adapter, place: Place): Promise<() => Member> {
    const { cwd } = entry;
    if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) throw new CrewError(`There is no folder ${cwd}.`);
    const [program = '', ...ownArgs] = entry.command ?? commandOf(adapter, place);
    const token = randomBytes(16).toString('hex');
    const env = {
      ...paneEnvironment(place.env),
      PATH: this.#crew.pathFor(place.env, cwd),
      CREW_AGENT: entry.name,
      CREW_ROOT: this.#project.root,
      CREW_TOKEN: token,
    };
    const file = findExecutable(program, env, cwd);
    if (!file) {
      const remedy = entry.command
        ? 'Check the name and PATH.'
        : `Install ${adapter.title}, or set its command in the settings.`;
      throw new CrewError(`Cannot run "${oneLine(program)}": no such executable was found. ${remedy}`, 'unreachable');
    }
    if (adapter.kind === 'agent') await this.#takeTurn(adapter.name);

    return () => {
      const briefing = briefingFor(entry, this.#project.name);
      const launch = adapter.launch({ ...entry, env, briefing, hookCommand: this.#crew.line('hook', 'event') });
      const args = [...ownArgs, ...launch.args];
      const size = this.viewerSize() ?? UNWATCHED_SIZE;
      const options = { size, historyLines: place.settings.historyLines, colours: this.colours };
      try {
        const pane = new Pane(
          { file, args, cwd, env: { ...env, ...this.#sshAgent.follow(env), ...launch.env } },
          options,
        );
        return new Member(entry, adapter, pane, token);
      } catch (error) {
        throw new CrewError(`Cannot open a terminal for ${entry.name}: ${messageOf(error)}`, 'unreachable');
      }
    };
  }

  async #takeTurn(client: string): Promise<void> {
    const now = performance.now();
    const start = Math.max(now, this.#nextStart.get(client) ?? 0);
    this.#nextStart.set(client, start + STAGGER_MS);
    if (start > now) await delay(start - now);
  }
}
