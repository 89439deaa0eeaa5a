// Opens the ports of a sandbox's servers on the machine's own loopback, for the person's browser or an agent's.
import type { Server, Socket } from 'node:net';
import { INSIDE } from './inside.ts';
import { listeningPorts } from './refusals.ts';
import type { Sandbox } from './spec.ts';

/** Copies between its standard input, which is a socket, and a port of the loopback, until either side closes. */
const RELAY =
  'exec 3<>/dev/tcp/127.0.0.1/$1 || exec 3<>/dev/tcp/::1/$1 || exit; cat <&0 >&3 & cat <&3 & wait -n; kill $(jobs -p)';

export class OutwardPorts {
  readonly #servers = new Map<number, Server>();

  constructor(private readonly sandbox: Sandbox) {}

  /** Follows what listens inside now. A port that the machine uses already, as it does an allowed one, is left alone. */
  update(): void {
    const ports = listeningPorts(this.sandbox.pid).filter((port) => !Object.values(INSIDE).includes(port));
    for (const port of this.#servers.keys()) if (!ports.includes(port)) this.#close(port);
    for (const port of ports.filter((each) => !this.#servers.has(each) && !this.#leadsOut(each))) {
      const { createServer } = process.getBuiltinModule('node:net');
      const server = createServer({ pauseOnConnect: true }, (socket) => this.#relay(socket, port));
      this.#servers.set(port, server.on('error', () => this.#servers.delete(port)).listen(port, '127.0.0.1'));
    }
  }

  close(): void {
    for (const port of this.#servers.keys()) this.#close(port);
  }

  #leadsOut(port: number): boolean {
    const { access, registries } = this.sandbox.network;
    return access.ports.includes(port) || registries.some(({ origin }) => origin.endsWith(`:${port}`));
  }

  #close(port: number): void {
    this.#servers.get(port)!.close();
    this.#servers.delete(port);
  }

  #relay(socket: Socket, port: number): void {
    const { pid, programs } = this.sandbox;
    const args = [
      '-t',
      String(pid),
      '-U',
      '-n',
      '--preserve-credentials',
      programs.bash,
      '-c',
      RELAY,
      '-',
      String(port),
    ];
    const { spawn } = process.getBuiltinModule('node:child_process');
    const child = spawn(programs.nsenter, args, { env: { PATH: '/usr/bin:/bin' }, stdio: [socket, socket, 'ignore'] });
    child.on('error', () => {});
    socket.destroy();
  }
}
