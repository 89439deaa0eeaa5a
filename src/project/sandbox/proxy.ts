// The HTTP proxy through which commands download from registries, and reach the hosts that the person has allowed.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import type { Agent, IncomingMessage, Server, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { Duplex } from 'node:stream';
import type { SecureContext } from 'node:tls';
import { attempt } from '../../base/attempt.ts';
import { messageOf } from '../../protocol/errors.ts';
import { allowsHost, isLoopback } from './access.ts';
import type { Sandbox } from './spec.ts';

const MAX_REFUSED = 20;
/** npm posts the names of packages here, to hear of their flaws. */
const AUDIT = /\/-\/npm\/v1\/security\/(advisories\/bulk|audits(\/quick)?)$/;

// Loaded only when a command connects, since most never do.
const http = () => process.getBuiltinModule('node:http');
const tls = () => process.getBuiltinModule('node:tls');

export class SandboxProxy {
  readonly #refused = new Set<string>();
  /** The registry that a connection was made to, where its requests do not name one. */
  readonly #origins = new WeakMap<object, string>();
  readonly #agents = new Map<string, Agent>();
  #server: Server | undefined;
  #trust: SecureContext | undefined;

  constructor(private readonly sandbox: Sandbox) {}

  serve(socket: Duplex): void {
    this.#server ??= http()
      .createServer((request, response) => this.#forward(request, response))
      .on('connect', (request, from, head) => this.#tunnel(request, from, head));
    this.#server.emit('connection', socket);
  }

  /** Takes a connection that is meant for a registry, and reads its requests. */
  serveRegistry(socket: Duplex, { origin, protocol }: URL): void {
    const { certificate } = this.sandbox.network;
    const plain = protocol === 'https:' ? new (tls().TLSSocket)(socket, { isServer: true, ...certificate }) : socket;
    this.#origins.set(plain, origin);
    this.serve(plain.on('error', () => {}));
  }

  takeRefused(): string[] {
    const refused = [...this.#refused];
    this.#refused.clear();
    return refused;
  }

  close(): void {
    for (const agent of this.#agents.values()) agent.destroy();
  }

  async #tunnel(request: IncomingMessage, socket: Duplex, head: Buffer): Promise<void> {
    const url = attempt(() => new URL(`https://${request.url}`));
    if (!url) return void socket.destroy();
    // Some tools tunnel to a plain registry too.
    const registry =
      this.#registryAt(url.origin) ?? this.#registryAt(attempt(() => new URL(`http://${request.url}`).origin));
    const fail = (status: string, text: string) => void socket.end(`HTTP/1.1 ${status}\r\n\r\n${text}`);
    if (!registry && !this.#isAllowed(url)) return fail("403 Refused by crew's sandbox", this.#refuse(url));
    const isInspected = registry?.isInspected && !this.#isAllowed(url);
    try {
      const onward = isInspected ? undefined : await this.#dial(url);
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      socket.unshift(head);
      if (onward) joinSockets(socket, onward);
      else this.serveRegistry(socket, new URL(registry!.origin));
    } catch (error) {
      fail('502 Bad Gateway', messageOf(error));
    }
  }

  #forward(request: IncomingMessage, response: ServerResponse): undefined {
    const origin = this.#origins.get(request.socket);
    const url = attempt(() => new URL(origin && request.url?.startsWith('/') ? origin + request.url : request.url!));
    const fail = (status: number, text: string) =>
      void (response.headersSent ? response.destroy() : response.writeHead(status).end(`${text}\n`));
    if (!url || !/^https?:$/.test(url.protocol)) return fail(400, "This is the proxy of crew's sandbox.");
    const registry = this.#registryAt(url.origin);
    const hasBody = Number(request.headers['content-length']) > 0 || request.headers['transfer-encoding'];
    const isDownload = /^(GET|HEAD)$/.test(request.method!) && !hasBody;
    if (!this.#isAllowed(url)) {
      if (!registry) return fail(403, this.#refuse(url));
      if (!isDownload && !(request.method === 'POST' && AUDIT.test(url.pathname)))
        return fail(403, `crew's sandbox lets commands only download from ${url.host}.`);
    }
    const authorization = registry?.logins.findLast(([path]) => url.pathname.startsWith(path))?.[1];
    const headers = { ...request.headers, host: url.host, ...(authorization && { authorization }) };
    const options = { method: request.method, path: url.pathname + url.search, headers, agent: this.#agentFor(url) };
    const onward = http().request(options, (reply) => {
      response.writeHead(reply.statusCode!, reply.headers);
      reply.on('error', () => response.destroy()).pipe(response);
    });
    request.pipe(onward.on('error', (error) => fail(502, `${url.host}: ${messageOf(error)}`)));
    response.on('close', () => response.writableFinished || onward.destroy());
  }

  /** Keeps the connections to one origin open between requests. */
  #agentFor(url: URL): Agent {
    const agent = this.#agents.get(url.origin) ?? new (http().Agent)({ keepAlive: true });
    const secure = (socket: Socket) => {
      this.#trust ??= tls().createSecureContext({ ca: readFileSync(join(this.sandbox.box, 'certificates.pem')) });
      const host = hostOf(url);
      return tls().connect({
        socket,
        host,
        servername: /^[\d.]+$|:/.test(host) ? '' : host,
        secureContext: this.#trust,
      });
    };
    const createConnection = (_: object, done: (error: unknown, socket?: Socket) => void) =>
      void this.#dial(url).then((socket) => done(null, url.protocol === 'https:' ? secure(socket) : socket), done);
    this.#agents.set(url.origin, Object.assign(agent, { createConnection }));
    return agent;
  }

  /** Connects to a host, through the person's own proxy if they have one for it. */
  async #dial(url: URL): Promise<Socket> {
    const { upstream } = this.sandbox.network;
    const [host, port] = [hostOf(url), portOf(url)];
    const isExcepted = (name: string) => name === '*' || `.${host}`.endsWith(name.replace(/^\*?\.?/, '.'));
    if (!upstream || isLoopback(host) || upstream.except.some(isExcepted)) {
      const socket = process.getBuiltinModule('node:net').connect({ host, port, autoSelectFamily: true });
      return once(socket, 'connect').then(() => socket);
    }
    const via = new URL(upstream.url.includes('://') ? upstream.url : `http://${upstream.url}`);
    const login = Buffer.from(decodeURIComponent(`${via.username}:${via.password}`)).toString('base64');
    const headers = { host: `${host}:${port}`, ...(via.username && { 'proxy-authorization': `Basic ${login}` }) };
    const options = { host: hostOf(via), port: portOf(via), method: 'CONNECT', path: headers.host, headers };
    const [{ statusCode }, socket] = await once(http().request(options).end(), 'connect');
    if (statusCode === 200) return socket;
    socket.destroy();
    throw new Error(`${via.host} answered ${statusCode}`);
  }

  #registryAt(origin: string | undefined) {
    return this.sandbox.network.registries.find((each) => each.origin === origin);
  }

  #isAllowed(url: URL): boolean {
    const { access } = this.sandbox.network;
    return isLoopback(url.hostname)
      ? access.ports.includes(portOf(url))
      : allowsHost(access, url.hostname, portOf(url));
  }

  #refuse(url: URL): string {
    const entry = isLoopback(url.hostname) ? `localhost:${portOf(url)}` : url.hostname;
    if (this.#refused.size < MAX_REFUSED) this.#refused.add(entry);
    return `crew's sandbox refused ${entry}. To ask the person for it: crew allow ${entry}`;
  }
}

export function joinSockets(one: Duplex, other: Duplex): void {
  for (const [from, to] of [
    [one, other],
    [other, one],
  ] as const)
    from
      .on('error', () => to.destroy())
      .on('close', () => to.end())
      .pipe(to);
}

const hostOf = ({ hostname }: URL) => hostname.replace(/[[\]]/g, '');
const portOf = ({ port, protocol }: URL) => Number(port) || (protocol === 'https:' ? 443 : 80);
