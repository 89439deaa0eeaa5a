// The server's log. It is the server's standard error too, so that it also gets what Node says when it dies.
import { copyFileSync, fstatSync, ftruncateSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { attempt } from './attempt.ts';

const STDERR = 2;
const ROTATE_BYTES = 1024 * 1024;

let rotatedPath: string | undefined;

export const logPath = (stateDir: string): string => join(stateDir, 'server.log');

/** From now on a full log moves to `server.log.old`. Only the server, whose standard error it is, may call this. */
export function rotateLogIn(stateDir: string): void {
  rotatedPath = logPath(stateDir);
}

/** Never throws: a full disk must not turn one fault into two. */
export function log(error: unknown): void {
  attempt(() => {
    if (!rotatedPath || fstatSync(STDERR).size < ROTATE_BYTES) return;
    // Copied, because standard error would follow a file that is renamed.
    copyFileSync(rotatedPath, `${rotatedPath}.old`);
    ftruncateSync(STDERR);
  });
  attempt(() => writeSync(STDERR, `${format(error).replace(/^/gm, `${new Date().toISOString()} `)}\n`));
}
