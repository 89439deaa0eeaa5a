import { constants } from 'node:os';
import type { Failure, Observed } from '../clients/adapter.ts';
import type { MemberInfo, State } from '../protocol/members.ts';
import type { Exit } from '../pty/process.ts';
import type { Status } from '../pty/status.ts';

export interface Reading {
  state: State;
  detail?: string;
  outcome?: NonNullable<MemberInfo['outcome']>;
  resetsAt?: number;
  isAboutLimit?: boolean;
  startsTurn?: boolean;
  /** From our plugins: why the turn has failed. */
  failure?: Failure;
}

export interface Evidence {
  exit?: Exit;
  status?: Status;
  /** The last hook, and whether it is so recent that the screen may not have caught up. */
  hook?: Reading & { isFresh: boolean };
  /** A hook has said that the turn is over, and the program has still reported no rest since it began. */
  hasEndedTurn?: boolean;
  screen?: Observed;
  isStarting: boolean;
}

/** The state that the evidence supports. Without any it is `unknown`, never a guess of `idle`. */
export function judge({ exit, status, hook, hasEndedTurn, screen, isStarting }: Evidence): Reading {
  if (exit) return { state: 'exited', detail: describeExit(exit) };
  // Claude Code goes on reporting `working` after its turn, for as long as a background shell runs.
  if (status?.state === 'working' && hasEndedTurn && hook && screen?.state === 'idle') return hook;
  if (status) return fromStatus(status, screen);
  // No hook fires on Esc or when a dialog is answered, so an older `working` or `blocked` needs the screen's support.
  if (hook && (hook.isFresh || hook.state === (screen?.state ?? 'idle'))) return hook;
  return screen ?? { state: isStarting && !hook ? 'starting' : 'unknown' };
}

function fromStatus({ state, kind, message }: Status, screen?: Observed): Reading {
  if (state === 'done') return { state: 'idle', outcome: 'done' };
  if (state === 'error') return { state: 'idle', outcome: 'failed', detail: message };
  if (state !== 'blocked') return { state };
  const question =
    kind === 'auth' ? 'asks you to sign in' : kind === 'permission' ? 'asks for permission' : 'has a question';
  return { state, detail: message || screen?.detail || question };
}

function describeExit({ code, signal }: Exit): string {
  const name = Object.entries(constants.signals).find(([, number]) => number === signal)?.[0];
  if (code === null) return 'exit code not known';
  return signal ? `killed by ${name ?? `signal ${signal}`}` : `exit code ${code}`;
}
