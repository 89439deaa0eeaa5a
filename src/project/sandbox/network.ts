// A sandbox has only a loopback of its own. This process listens there, and passes on what the policy allows.
import { once } from 'node:events';
import type { Server, Socket } from 'node:net';
import { CrewError } from '../../protocol/errors.ts';
import { isLoopback } from './access.ts';
import { INSIDE } from './inside.ts';
import { joinSockets, SandboxProxy } from './proxy.ts';
import type { Sandbox } from './spec.ts';

/** Listens on each address, and hands the sockets to its parent. They stay in its network namespace when it has ended. */
const LISTEN = `(async () => {
  for (const [host, port] of JSON.parse(process.argv[1])) await new Promise((done) => {
    const server = require('net').createServer().on('error', done);
    server.listen(port, host, () => process.send(port, server, () => server.close(done)));
  });
  process.disconnect();
})()`;

export interface Network {
  /** What the proxy has refused since this was last called, as `crew allow` would take it. */
  takeRefused(): string[];
  close(): void;
}

/** `serve` takes the connections of the `crew` command. Without it, commands cannot reach crew. */
export async function connectSandbox(sandbox: Sandbox, serve?: (socket: Socket) => void): Promise<Network> {
  const { access, registries } = sandbox.network;
  const proxy = new SandboxProxy(sandbox);
  const handlers = new Map<number, (socket: Socket) => void>([[INSIDE.proxyPort, (socket) => proxy.serve(socket)]]);
  if (serve) handlers.set(INSIDE.serverPort, serve);
  for (const url of registries.map(({ origin }) => new URL(origin)))
    if (url.port && isLoopback(url.hostname))
      handlers.set(Number(url.port), (socket) => proxy.serveRegistry(socket, url));
  const { connect } = process.getBuiltinModule('node:net');
  for (const port of access.ports)
    handlers.set(port, (socket) => joinSockets(socket, connect({ port, host: 'localhost', autoSelectFamily: true })));

  const sockets = new Set<Socket>();
  const servers = await listenInside(sandbox, [...handlers.keys()], (port, socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)));
    handlers.get(port)!(socket);
  });
  return {
    takeRefused: () => proxy.takeRefused(),
    close() {
      for (const server of servers) server.close();
      for (const socket of sockets) socket.destroy();
      proxy.close();
    },
  };
}

async function listenInside(
  { pid, programs }: Sandbox,
  ports: number[],
  accept: (port: number, socket: Socket) => void,
) {
  const addresses = ports.flatMap((port) => ['127.0.0.1', '::1'].map((host) => [host, port]));
  const enter = ['-t', String(pid), '-U', '-n', '--preserve-credentials'];
  const args = [...enter, process.execPath, '-e', LISTEN, JSON.stringify(addresses)];
  const { spawn } = process.getBuiltinModule('node:child_process');
  const child = spawn(programs.nsenter, args, { cwd: '/', env: {}, stdio: ['ignore', 'ignore', 'ignore', 'ipc'] });
  const servers: Server[] = [];
  child.on('message', (port: number, server: Server) =>
    servers.push(server.on('connection', (socket) => accept(port, socket))),
  );
  await Promise.all([once(child, 'exit'), once(child, 'disconnect')]);
  if (servers.length === 0) throw new CrewError('The sandbox cannot start: nsenter cannot enter it.', 'unreachable');
  return servers;
}
