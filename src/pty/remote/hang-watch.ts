import { hostLock, isHeld } from '../../base/lock.ts';

const CHECK_MS = 5000;
/** Several checks, since one may come late because this process was itself suspended. */
const SILENT_CHECKS = 3;

/** Kills a host that owes an answer and stays silent. Its keeper then starts another. */
export class HangWatch {
  #timer: NodeJS.Timeout | undefined;
  #silentChecks = 0;

  constructor(private readonly stateDir: string) {}

  expectAnswer(): void {
    this.#timer ??= setInterval(() => this.#check(), CHECK_MS).unref();
  }

  noteAnswer(isMoreOwed: boolean): void {
    this.#silentChecks = 0;
    if (isMoreOwed) return;
    clearInterval(this.#timer);
    this.#timer = undefined;
  }

  #check(): void {
    if (++this.#silentChecks < SILENT_CHECKS) return;
    this.#silentChecks = 0;
    const lock = hostLock(this.stateDir).read();
    if (isHeld(lock)) process.kill(lock.pid, 'SIGKILL');
  }
}
