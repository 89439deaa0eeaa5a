// Output of real programs, repeated to one length. Each function returns the path of a file that is made once in a run.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { scratchPath } from '../harness/scratch.js';
import { RECORDED_SIZE } from '../harness/size.js';
import { LOAD_BYTES } from './texts.js';

const fromRoot = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
/** Ends what a recording may have left on: a frame, a scrolling region, a style. */
const TIDY = '\x1b[?2026l\x1b[r\x1b[0m\x1b[H\x1b[2J';

/** An equal share for each of the five clients; `npm run bench:record` makes their recordings. */
export const clientOutput = () =>
  repeated('clients', () => {
    const folder = fromRoot('bench/loads/recordings');
    return readdirSync(folder).map((name) => gunzipSync(readFileSync(join(folder, name))) + TIDY);
  });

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
