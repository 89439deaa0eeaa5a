import { mkdirSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { CrewError } from '../protocol/errors.ts';
import type { Environment } from '../protocol/wire.ts';
import { ensurePrivate, isPrivate } from './private.ts';

/** A socket's path may have 104 bytes on macOS. This leaves room for our part of it. */
const MAX_RUNTIME_BASE = 50;

export function configHome(env: Environment): string {
  return ensurePrivate(join(env.XDG_CONFIG_HOME || join(env.HOME || homedir(), '.config'), 'crew'));
}

export function stateHome(env: Environment): string {
  return ensurePrivate(join(env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local', 'state'), 'crew'));
}

/** A folder for sockets that only this user can open. Not XDG_RUNTIME_DIR, which goes away at logout. */
export function runtimeDir(): string {
  const uid = process.getuid?.();
  const dir = join(Buffer.byteLength(tmpdir()) > MAX_RUNTIME_BASE ? '/tmp' : tmpdir(), `crew-${uid}`);
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  if (!isPrivate(dir)) {
    throw new CrewError(`${dir} must be a folder that only you can open. Remove it, or set TMPDIR.`, 'unreachable');
  }
  return dir;
}

/** Where a crew's server listens: a socket, or on Windows a named pipe. */
export function serverAddress(stateDir: string, platform = process.platform): string {
  // Windows paths do not differ by letter case, and a pipe's name is one for the whole machine.
  if (platform === 'win32') return `\\\\.\\pipe\\crew-${shortHash(stateDir.toLowerCase())}`;
  return join(runtimeDir(), `${shortHash(stateDir)}.sock`);
}

/** FNV-1a, 64 bits. It names folders and sockets that exist already, so it must not change. It is easy to forge. */
export function shortHash(text: string): string {
  let hash = 0xcbf29ce484222325n;
  for (const byte of Buffer.from(text)) hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  return hash.toString(36);
}
