import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { programPath } from './programs.js';

/** A real nats-server on loopback, which comes back on the same port. NATS_SERVER names another build. */
export class NatsServer {
  port = -1;
  #child;
  #args;
  #options;

  constructor(args, options) {
    this.#args = args;
    this.#options = options;
  }

  get url() {
    return `nats://127.0.0.1:${this.port}`;
  }

  start() {
    const program = process.env.NATS_SERVER ?? programPath('nats-server');
    this.#child = spawn(program, [...this.#args, '-a', '127.0.0.1', '-p', String(this.port)], this.#options);
    return new Promise((resolve, reject) => {
      let log = '';
      this.#child.on('error', reject).on('exit', () => reject(new Error(`nats-server ended:\n${log}`)));
      this.#child.stderr.on('data', (text) => {
        log += text;
        if (!log.includes('Server is ready')) return;
        this.port = Number(/client connections on 127\.0\.0\.1:(\d+)/.exec(log)[1]);
        resolve(this);
      });
    });
  }

  async kill() {
    if (this.#child.kill('SIGKILL')) await once(this.#child, 'exit');
  }
}
