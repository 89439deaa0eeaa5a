import type { Kept } from '../../base/kept.ts';
import type { MessageQueue } from '../../crew/mail/message-queue.ts';
import type { Members } from '../../crew/members.ts';
import type { Requests } from '../../crew/requests.ts';
import type { RosterEntry } from '../../crew/roster.ts';
import { kindOf, messageOf } from '../../protocol/errors.ts';
import type { Environment } from '../../protocol/wire.ts';
import { Alarm } from './alarm.ts';
import { Environments } from './environments.ts';
import { InFlight } from './in-flight.ts';
import { nextStep, type Step, type WorkState } from './next-step.ts';
import { Seats } from './seats.ts';

/** One piece of work as it stands now, with the ways to take its steps. */
export interface Work {
  /** One step with this key runs at a time. */
  key: string;
  state: WorkState;
  steps: Partial<Record<Step, () => unknown>>;
  /** Records why a step failed, so that the step is no longer due. */
  onFailure?(reason: string): void;
  onEnd(): void;
}

/** Gives the runner its work. Tasks are one source, and pipelines another. */
export interface WorkSource {
  /** The work that can go on. It may also record what needs no step, such as a pipeline following its task. */
  list(): Work[];
  /** Reads everything again, after a command may have changed it. */
  refresh?(): void;
  /** All work that has begun and not ended. `name` is for the person, such as "task 007". */
  readonly open: { id: string; name: string; isDue: boolean; has(entry: RosterEntry): boolean }[];
}

/** The key prefix of steps that only start or release members. `drive` waits for these steps. */
export const STAFFING = 'staff';

/**
 * Takes tasks and pipelines forward. It keeps no state that matters: whenever anything changes, it asks `nextStep` what
 * is due for each piece of work, and takes that step.
 */
export class Runner {
  readonly environments: Environments;
  readonly inFlight = new InFlight();
  readonly seats: Seats;
  readonly #sources: WorkSource[] = [];
  readonly #alarm = new Alarm(() => this.#reconcile());

  constructor(members: Members, mail: MessageQueue, requests: Requests, kept: Kept) {
    this.environments = new Environments(kept.section('environments'));
    this.seats = new Seats(members, mail, requests);
    members.on('change', this.wake);
    mail.on('change', this.wake);
    requests.on('change', this.wake);
  }

  add(source: WorkSource): void {
    this.#sources.push(source);
  }

  readonly wake = (): void => this.#alarm.ringIn(0);

  get isStopped(): boolean {
    return this.#alarm.isStopped;
  }

  /** Some work would stall if the server ended now. */
  get isBusy(): boolean {
    return this.inFlight.isBusy || this.#open.some(({ id }) => this.environments.of(id));
  }

  /** The names of the work that could go on, but has no environment until it is resumed. */
  get paused(): string[] {
    return this.#open.filter(({ id, isDue }) => isDue && !this.environments.of(id)).map(({ name }) => name);
  }

  environmentOf({ task, run }: RosterEntry): Environment | undefined {
    return this.environments.of(task, run);
  }

  /** Gives this environment to the work of one member, or else to all work, unless it has one. */
  resume(env: Environment, entry?: RosterEntry): Promise<void> {
    for (const { id, has } of this.#open) if (!entry || has(entry)) this.environments.offer(id, env);
    return this.drive();
  }

  /** Takes the steps that are due now, and waits for those that only start or release members. */
  async drive(): Promise<void> {
    for (const source of this.#sources) source.refresh?.();
    this.#reconcile();
    await this.inFlight.ended(STAFFING);
  }

  stop(): void {
    this.#alarm.stop();
  }

  get #open(): WorkSource['open'] {
    return this.#sources.flatMap(({ open }) => open);
  }

  #reconcile(): void {
    this.#alarm.reset();
    if (this.isStopped) return;
    for (const source of this.#sources) for (const work of source.list()) this.#advance(work);
  }

  #advance({ key, state, steps, onFailure, onEnd }: Work): void {
    const step = nextStep(state);
    if (typeof step !== 'string') {
      if (step.ms !== undefined) this.#alarm.ringIn(step.ms);
      return;
    }
    const run = async () => steps[step]!();
    const recordFailure = (error: unknown) => {
      if (!onFailure) throw error;
      // If the person has changed the work meanwhile, the next step follows from their change.
      if (!['outdated', 'cancelled'].includes(kindOf(error)) && !this.isStopped) onFailure(messageOf(error));
    };
    this.inFlight.take(key, () => run().catch(recordFailure), onEnd);
  }
}
