import { linkSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf } from '../protocol/errors.ts';
import { identityOf } from './process-identity.ts';

// Locks are numbered, and the highest counts. Taking over from a dead server means creating the next number, which
// only one of several can do. Nobody removes the highest, so nobody can remove a live server's lock by mistake.
const LOCK_NAME = /^server\.(\d+)\.lock$/;

export interface ServerLock {
  pid: number;
  identity: string;
  socket: string;
  /** A copied repository brings its lock along; this shows that it is not its own. */
  stateDir: string;
}

/** The latest server's lock, whether or not that server still runs. */
export function readLock(stateDir: string): ServerLock | undefined {
  return lockAt(stateDir, highest(stateDir));
}

export function isHeld(lock: ServerLock | undefined): lock is ServerLock {
  return lock !== undefined && identityOf(lock.pid) === lock.identity;
}

/** False when another server has this crew. */
export function takeLock(stateDir: string, socket: string): boolean {
  const last = highest(stateDir);
  if (isHeld(lockAt(stateDir, last))) return false;
  const lock: ServerLock = { pid: process.pid, identity: identityOf(process.pid)!, socket, stateDir };
  const draft = join(stateDir, `server.${process.pid}.draft`);
  writeFileSync(draft, JSON.stringify(lock));
  try {
    linkSync(draft, pathOf(stateDir, last + 1));
  } catch (error) {
    if (codeOf(error) === 'EEXIST') return false;
    throw error;
  } finally {
    rmSync(draft);
  }
  if (highest(stateDir) !== last + 1) return false;
  for (const number of numbers(stateDir)) if (number <= last) rmSync(pathOf(stateDir, number), { force: true });
  return true;
}

function lockAt(stateDir: string, number: number): ServerLock | undefined {
  try {
    const lock = JSON.parse(readFileSync(pathOf(stateDir, number), 'utf8')) as ServerLock;
    return lock.stateDir === stateDir && typeof lock.identity === 'string' ? lock : undefined;
  } catch {
    // Missing, or emptied by a power cut: either way no server holds it.
    return undefined;
  }
}

function numbers(stateDir: string): number[] {
  try {
    return readdirSync(stateDir).flatMap((name) => LOCK_NAME.exec(name)?.slice(1).map(Number) ?? []);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

const highest = (stateDir: string) => Math.max(0, ...numbers(stateDir));
const pathOf = (stateDir: string, number: number) => join(stateDir, `server.${number}.lock`);
