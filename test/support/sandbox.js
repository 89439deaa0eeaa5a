import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { execa, execaSync } from 'execa';
import { expect, onTestFinished } from 'vitest';
import { activityOf, isRunning, keepersOf } from './processes.js';
import { programPath } from './programs.js';
import { TestTerminal } from './terminal.js';

export { isRunning };

export const CREW = fileURLToPath(new URL('../../dist/crew.cjs', import.meta.url));
export const FAKE_AGENT = fileURLToPath(new URL('fake-agent.js', import.meta.url));
/** For a shell script that stands in for a client. Until the first Codex is up, no other starts. */
export const REPORT_IDLE = "printf '\\033]7501;state=idle\\007'";
/** Shared by all tests, since compiling the command afresh in each would add minutes to the suite. */
export const CODE_CACHE = fileURLToPath(new URL('../../node_modules/.cache', import.meta.url));
const TOOLS = 'sh bash git cat env sleep seq stty printf head tail touch'.split(' ');

/**
 * A repository, a home and an environment of its own for one test. Its PATH has only a few tools, so that no test can
 * find an agent client of the person who runs it. When the test ends, the crew is stopped and its log must be empty.
 */
export class Sandbox {
  constructor({ git = true, crew = CREW } = {}) {
    this.base = realpathSync(mkdtempSync(join(tmpdir(), 'crew-')));
    this.repo = join(this.base, 'atlas');
    this.bin = join(this.base, 'bin');
    this.home = join(this.base, 'home');
    this.stateDir = join(this.repo, '.git', 'crew');
    this.script = crew;
    this.env = {
      PATH: this.bin,
      HOME: this.home,
      TMPDIR: join(this.base, 'tmp'),
      XDG_CACHE_HOME: CODE_CACHE,
      SHELL: join(this.bin, 'bash'),
      LANG: 'C.UTF-8',
      TERM: 'xterm-256color',
    };
    for (const dir of [this.repo, this.bin, this.home, this.env.TMPDIR]) mkdirSync(dir);
    symlinkSync(process.execPath, join(this.bin, 'node'));
    this.link(...TOOLS);
    writeFileSync(join(this.home, '.bashrc'), "PS1='sh> '\n");
    if (git) this.git('init', '--quiet', '--initial-branch=main');
    onTestFinished(() => this.#finish(git));
  }

  /** Puts system tools on the sandbox's PATH. A test that uses a missing one fails. */
  link(...tools) {
    for (const tool of tools) symlinkSync(programPath(tool), join(this.bin, tool));
    return this;
  }

  git(...args) {
    const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
    return execaSync('git', [...identity, ...args], { cwd: this.repo, env: this.env, extendEnv: false }).stdout;
  }

  /** Runs crew, whatever its exit code. */
  run(args, { env, ...options } = {}) {
    const defaults = { cwd: this.repo, reject: false, extendEnv: false, stripFinalNewline: false };
    const stdin = 'input' in options ? {} : { stdin: 'ignore' };
    return execa(process.execPath, [this.script, ...args], {
      ...defaults,
      ...stdin,
      env: { ...this.env, ...env },
      ...options,
    });
  }

  /** Runs crew, which must succeed, and returns its output. */
  async crew(...args) {
    const { exitCode, stdout, stderr } = await this.run(args);
    expect(exitCode, `crew ${args.join(' ')}\n${stderr}`).toBe(0);
    return stdout;
  }

  /** Runs crew, which must fail, and returns all that it printed. */
  async refused(args, options) {
    const { exitCode, stdout, stderr } = await this.run(args, options);
    expect(exitCode, `crew ${args.join(' ')}\n${stdout}${stderr}`).toBeGreaterThan(0);
    return stdout + stderr;
  }

  async json(command, ...args) {
    return JSON.parse(await this.crew(command, '--json', ...args));
  }

  async member(name) {
    return (await this.json('list')).find((member) => member.name === name);
  }

  async message(id) {
    return (await this.json('inbox')).find((message) => message.id === id);
  }

  async send(...args) {
    return (await this.json('message', ...args)).deliveries[0];
  }

  /** Runs crew in a terminal. */
  open(args = ['dashboard'], { env, ...options } = {}) {
    const place = { cwd: this.repo, env: { ...this.env, ...env } };
    return new TestTerminal(process.execPath, [this.script, ...args], { ...place, ...options });
  }

  async shell(name = 'sh') {
    await this.crew('summon', name, '--client', 'shell');
    await this.crew('wait', name, '--text', 'sh>');
  }

  /** Summons a Node program, given as source. */
  program(name, source) {
    return this.json('summon', name, '--', 'node', '-e', `process.stdin.setRawMode(true).resume();${source}`);
  }

  /** Summons the fake agent, and returns ways to read what it got. */
  async agent(name, ...flags) {
    const log = this.write(`../${name}.log`, '');
    const { pid } = await this.json('summon', name, '--', 'node', FAKE_AGENT, '--log', log, ...flags);
    await this.crew('wait', name, '--text', flags.includes('--slow') ? 'loading' : 'ready');
    const entries = (kind) =>
      readFileSync(log, 'utf8')
        .split('\n')
        .flatMap((line) => (line ? (JSON.parse(line)[kind] ?? []) : []));
    const env = { CREW_AGENT: name, CREW_TOKEN: entries('token')[0] };
    return {
      pid,
      env,
      prompts: () => entries('prompt'),
      dialogInput: () => entries('dialog'),
      discarded: () => entries('discarded'),
    };
  }

  /** Writes a file, by a path from the repository. */
  write(path, content, options) {
    const full = join(this.repo, path);
    mkdirSync(dirname(full), { recursive: true });
    writeFileSync(full, content, options);
    return full;
  }

  read(path) {
    return readFileSync(join(this.repo, path), 'utf8');
  }

  settings(value) {
    return this.write('../home/.config/crew/settings.json', typeof value === 'string' ? value : JSON.stringify(value));
  }

  get lock() {
    return this.#lockOf('server');
  }

  get hostPid() {
    return this.#lockOf('host')?.pid;
  }

  /** The server, the terminal host and its keeper, as far as they run. */
  get ownPids() {
    return [this.lock.pid, this.hostPid, ...keepersOf(this.stateDir)].filter((pid) => pid && isRunning(pid));
  }

  /** Waits until crew's processes have gone for a few seconds without waking. */
  async comesToRest() {
    const pids = this.ownPids;
    const samples = [];
    const isAtRest = () => samples.push(pids.map(activityOf).join()) > 6 && new Set(samples.slice(-6)).size === 1;
    await expect.poll(isAtRest, { interval: 500, timeout: 25_000 }).toBe(true);
  }

  /** The members live on, and the host starts the next server. */
  killServer() {
    return kill([this.lock.pid]);
  }

  killHost() {
    return kill([this.hostPid]);
  }

  /** Kills all of crew's processes at once, as a power cut would. */
  killCrew() {
    // Stopped first, so that none can start another.
    for (const pid of this.ownPids) process.kill(pid, 'SIGSTOP');
    return kill(this.ownPids);
  }

  #lockOf(kind) {
    const names = readdirSync(this.stateDir).filter((entry) => entry.startsWith(`${kind}.`) && entry.endsWith('.lock'));
    const name = names.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);
    return name && JSON.parse(readFileSync(join(this.stateDir, name), 'utf8'));
  }

  async #finish(git) {
    const hasLog = git && readdirSync(join(this.repo, '.git')).includes('crew');
    if (!git || (hasLog && (this.lock || this.hostPid))) await this.run(['stop']);
    const log = hasLog ? readFileSync(join(this.stateDir, 'server.log'), { encoding: 'utf8', flag: 'a+' }) : '';
    rmSync(this.base, { recursive: true, force: true });
    expect(log, 'the server logged a fault').toBe('');
  }
}

async function kill(pids) {
  for (const pid of pids) process.kill(pid, 'SIGKILL');
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
}
