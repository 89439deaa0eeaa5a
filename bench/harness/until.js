import { setTimeout as sleep } from 'node:timers/promises';

// Far beyond any working subject's time, so that only a hang reaches it.
export const TIMEOUT_MS = 60_000;

/** Polls until the condition holds. `what` ends the sentence "Waited 60 s for …". */
export async function until(what, condition, timeoutMs = TIMEOUT_MS) {
  const deadline = performance.now() + timeoutMs;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`Waited ${timeoutMs / 1000} s for ${what}.`);
    await sleep(5);
  }
}
