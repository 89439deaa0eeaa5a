import { log } from '../../base/log.ts';
import type { Member } from '../../crew/member.ts';
import { CrewError } from '../../protocol/errors.ts';
import type { TaskParts } from '../parts.ts';
import { Alarm } from './alarm.ts';

/** A worker that could not sleep, for a draft or a process of its own, is tried again no sooner than this. */
const MIN_RETRY_MS = 1000;

/** Puts a worker to sleep once its task has waited for the person, and it has been left alone, for `sleepMinutes`. */
export class SleepWatch {
  readonly #alarm = new Alarm(() => this.#check());
  /** Since when each worker has been waiting, or when it was last tried. */
  #since = new Map<Member, number>();

  constructor(private readonly parts: TaskParts) {
    const { members, tasks, settings } = parts;
    const wake = () => this.#alarm.ringIn(0);
    members.on('change', wake);
    tasks.on('change', wake);
    settings.on('change', wake);
  }

  stop(): void {
    this.#alarm.stop();
  }

  #check(): void {
    const { members, tasks, settings, sleep } = this.parts;
    const { sleepMinutes } = settings.current;
    const now = performance.now();
    this.#alarm.reset();
    const waiting = new Set(tasks.infos.flatMap(({ id, waitsFor }) => (waitsFor ? id : [])));
    const workers = members.all.filter(({ entry, state }) => state === 'idle' && waiting.has(entry.task ?? ''));
    this.#since = new Map(workers.map((member) => [member, this.#since.get(member) ?? now]));
    if (sleepMinutes === null) return;
    const patience = sleepMinutes * 60_000;
    for (const [member, since] of this.#since) {
      const left = Math.max(since, member.pane.lastInputAt, now - member.msInState) + patience - now;
      this.#alarm.ringIn(left > 0 ? left : Math.max(patience, MIN_RETRY_MS));
      if (left > 0) continue;
      this.#since.set(member, now + Math.max(0, MIN_RETRY_MS - patience));
      sleep.put(member).catch((error) => error instanceof CrewError || log(error));
    }
  }
}
