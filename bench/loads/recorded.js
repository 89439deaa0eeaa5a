// Output of real programs, repeated to one length. Each function returns the path of a file that is made once in a run.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchPath } from '../harness/scratch.js';
import { RECORDED_SIZE } from '../harness/size.js';
import { RECORDED_CLIENTS, readRecording, TIDY } from './recordings.js';
import { LOAD_BYTES } from './texts.js';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** An equal share for each of the five clients. */
export const clientOutput = () =>
  repeated('clients', () =>
    RECORDED_CLIENTS.map((client) => readRecording(client).reduce((all, { text }) => all + text, '') + TIDY),
  );

/** tsc's complaints about crew's own source, when it may not follow imports. */
export const compilerOutput = () =>
  repeated('compiler', () => {
    const flags = ['--pretty', '--noEmit', '--noResolve'];
    return [spawnSync(fromRoot('node_modules/.bin/tsc'), flags, { cwd: fromRoot(''), encoding: 'utf8' }).stdout];
  });

/** vim, with colours and line numbers, scrolling through crew's terminal code by lines and then back by pages. */
export const vimOutput = () =>
  repeated('vim', () => {
    const home = scratchPath('vim-home');
    mkdirSync(home);
    const folder = fromRoot('src/pty');
    const source = readdirSync(folder)
      .filter((name) => name.endsWith('.ts'))
      .map((name) => readFileSync(join(folder, name), 'utf8'));
    writeFileSync(join(home, 'code.js'), source.join(''));
    const steps = (count, keys) => `for i in range(${count}) | exe "normal! ${keys}" | redraw | endfor`;
    const commands = ['syntax on | set number', steps(1500, '\\<C-E>'), steps(60, '\\<C-U>'), 'qa!'];
    const { cols, rows } = RECORDED_SIZE;
    const env = {
      PATH: process.env.PATH,
      HOME: home,
      TERM: 'xterm-256color',
      LANG: 'C.UTF-8',
      COLUMNS: cols,
      LINES: rows,
    };
    const args = ['--clean', '--not-a-term', ...commands.flatMap((command) => ['-c', command]), 'code.js'];
    return [spawnSync('vim', args, { cwd: home, env, encoding: 'utf8', maxBuffer: LOAD_BYTES }).stdout];
  });

function repeated(name, record) {
  const path = scratchPath(`${name}.txt`);
  if (existsSync(path)) return path;
  const parts = record();
  if (parts.some((part) => !part || part.length < 10_000)) throw new Error(`Could not record the ${name} load.`);
  const share = LOAD_BYTES / parts.length;
  writeFileSync(path, parts.map((part) => part.repeat(Math.round(share / Buffer.byteLength(part)))).join(''));
  return path;
}
