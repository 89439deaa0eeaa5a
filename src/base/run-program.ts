// Running a program, without a shell, and collecting what it prints. The quick commands reach this file, so it does
// without execa (25 ms to load) and loads node:child_process only when it is needed.
import type { ExecFileOptions, SpawnSyncOptions } from 'node:child_process';

const MAX_OUTPUT = 1 << 30;

/** Blocks until the program ends. `error` is set when it could not start, ran out of time or printed too much. */
export function runProgram(file: string, args: string[], options?: SpawnSyncOptions) {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, signal, stdout, stderr, error } = spawnSync(file, args, { maxBuffer: MAX_OUTPUT, ...options });
  const bytes = (stdout as Buffer | null) ?? Buffer.alloc(0);
  return {
    ok: status === 0 && !error,
    status,
    signal,
    error,
    bytes,
    get stdout() {
      return bytes.toString();
    },
    stderr: stderr?.toString() ?? '',
  };
}

/** What the program prints. When it fails, the error has what it complained of. */
export function outputOf(file: string, args: string[], options?: ExecFileOptions): Promise<string> {
  const { execFile } = process.getBuiltinModule('node:child_process');
  return new Promise((resolve, reject) => {
    execFile(file, args, { maxBuffer: MAX_OUTPUT, ...options, encoding: 'utf8' }, (error, stdout, stderr) =>
      error ? reject(new Error(stderr.trim() || error.message)) : resolve(stdout),
    );
  });
}
