import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { scratchPath } from './scratch.js';
import { TIMEOUT_MS } from './until.js';

const FOLDERS = {
  HOME: 'home',
  TMPDIR: 'tmp',
  XDG_CACHE_HOME: 'cache',
  XDG_CONFIG_HOME: 'config',
  XDG_DATA_HOME: 'data',
  XDG_RUNTIME_DIR: 'run',
  XDG_STATE_HOME: 'state',
};

/** Fresh folders and an environment made from nothing, so that no subject meets the user's settings or servers. */
export function createSandbox() {
  const root = mkdtempSync(scratchPath('s'));
  const path = (name) => join(root, name);
  const folder = (name) => {
    mkdirSync(path(name), { mode: 0o700 });
    return path(name);
  };
  const cwd = folder('work');
  const env = {
    ...Object.fromEntries(Object.entries(FOLDERS).map(([variable, name]) => [variable, folder(name)])),
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    SHELL: '/bin/sh',
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
  };
  return {
    cwd,
    env,
    path,
    write(name, text) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), text);
      return path(name);
    },
    run: (command) => start(command, command, { cwd, env }).output,
    /** Errors name `shown`, for a command that is only a wrapper around it. */
    start: (command, shown) => start(command, shown, { cwd, env }),
  };
}

function start([file, ...args], shown, options) {
  let child;
  const output = new Promise((resolve, reject) => {
    const limits = { timeout: TIMEOUT_MS, killSignal: 'SIGKILL', maxBuffer: 64e6 };
    child = execFile(file, args, { ...options, ...limits }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const cause = error.killed ? 'timed out' : `ended with ${error.code ?? error.signal}`;
      const words = shown.map((word) => basename(word)).join(' ');
      reject(new Error(`\`${brief(words, 60)}\` ${cause}: ${brief(stderr, 300)}`));
    });
  });
  return { child, output };
}

const brief = (text, length) => text.replace(/\s+/g, ' ').trim().slice(0, length);
