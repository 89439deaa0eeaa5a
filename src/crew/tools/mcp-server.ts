// The Model Context Protocol, for a server that has only tools. The SDK would cost crew's server 12 MB.
import * as z from 'zod/mini';
import { version } from '../../../package.json';
import { attempt as tryTo } from '../../base/attempt.ts';
import type { Tool } from '../../protocol/command.ts';
import { formatBytes, LIMITS } from '../../protocol/limits.ts';
import type { Attempt } from '../../protocol/wire.ts';
import { lacksTool } from './tool.ts';

/** The revisions that `initialize` agrees on, newest first. */
const HANDSHAKE_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07'];
/** The revisions without a handshake, in which each request names its own. */
const STATELESS_VERSIONS = ['2026-07-28'];
const META = 'io.modelcontextprotocol/';
const CODES = { parse: -32700, request: -32600, method: -32601, params: -32602, version: -32022 };
const serverInfo = { name: 'crew', version };
const LIST_CHANGED = `${JSON.stringify({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' })}\n`;

const fields = z.record(z.string(), z.unknown());
const messageSchema = z.object({
  id: z.optional(z.union([z.string(), z.number()])),
  method: z.optional(z.string()),
  params: z.optional(z.looseObject({ _meta: z.optional(fields) })),
});
const callSchema = z.object({ name: z.string(), arguments: z.nullish(fields) });

type Params = NonNullable<z.infer<typeof messageSchema>['params']>;
type Answer = { result: object } | { error: { code: number; message: string; data?: object } };

/** Answers one client. It remembers nothing of the handshake, so it can take a session up at any point. */
export class McpServer {
  readonly #running = new Map<unknown, AbortController>();
  #tools: Tool[];

  /** `toolsNow` gives the tools of the member's job, which may change while its client runs. */
  constructor(
    private readonly toolsNow: () => Tool[],
    private readonly onListed?: () => void,
  ) {
    this.#tools = toolsNow();
  }

  /** Takes up a change of the job. Returns the line that has the client list the tools again, if they differ. */
  refresh(): string | undefined {
    const before = JSON.stringify(this.#tools);
    this.#tools = this.toolsNow();
    return JSON.stringify(this.#tools) === before ? undefined : LIST_CHANGED;
  }

  /** The line that answers a line. Undefined for a notification, and for a request as soon as it is cancelled. */
  async answer(line: string, attempt?: Attempt): Promise<string | undefined> {
    if (!line.trim()) return undefined;
    const json = tryTo(() => JSON.parse(line));
    if (json === undefined) return encode(undefined, failure('parse', 'That is not JSON.'));
    const message = messageSchema.safeParse(json).data;
    if (!message) return encode(json?.id, failure('request', 'That is not a JSON-RPC request.'));
    const { id, method, params = {} } = message;
    if (method === 'notifications/cancelled') this.#running.get(params.requestId)?.abort();
    if (id === undefined || method === undefined) return undefined;

    const life = new AbortController();
    const { signal } = life;
    const cancelled = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)));
    this.#running.set(id, life);
    // A request that has waited for a server may have its cancellation right behind it.
    await Promise.resolve();
    const answer = signal.aborted || (await Promise.race([cancelled, this.#serve(method, params, signal, attempt)]));
    this.#running.delete(id);
    return typeof answer === 'object' ? encode(id, answer) : undefined;
  }

  /** Cancels every request. */
  close(): void {
    for (const life of this.#running.values()) life.abort();
  }

  async #serve(method: string, params: Params, signal: AbortSignal, attempt?: Attempt): Promise<Answer> {
    const requested = params._meta?.[`${META}protocolVersion`];
    if (requested !== undefined && !STATELESS_VERSIONS.includes(String(requested)))
      return failure('version', 'Unsupported protocol version.', { supported: STATELESS_VERSIONS, requested });
    const stamp = requested ? { resultType: 'complete', _meta: { [`${META}serverInfo`]: serverInfo } } : {};
    const uncached = requested ? { ...stamp, ttlMs: 0, cacheScope: 'private' } : {};

    switch (method) {
      case 'initialize': {
        const agreed = HANDSHAKE_VERSIONS.find((known) => known === params.protocolVersion) ?? HANDSHAKE_VERSIONS[0];
        return { result: { protocolVersion: agreed, capabilities: { tools: { listChanged: true } }, serverInfo } };
      }
      case 'server/discover':
        // These revisions announce changes only on a subscription, so the list is marked as not to be cached instead.
        return { result: { supportedVersions: STATELESS_VERSIONS, capabilities: { tools: {} }, ...uncached } };
      case 'ping':
        return { result: stamp };
      case 'tools/list':
        this.onListed?.();
        return { result: { tools: this.toolsNow().map(({ run, ...listed }) => listed), ...uncached } };
      case 'tools/call': {
        const call = callSchema.safeParse(params).data;
        if (!call) return failure('params', "A call takes a tool's name, and its arguments as an object.");
        const tools = this.toolsNow();
        const tool = tools.find(({ name }) => name === call.name);
        const names = tools.map(({ name }) => name);
        if (!tool) return failure('params', lacksTool(call.name, names));
        const { text, isError } = await tool.run(call.arguments ?? {}, signal, attempt);
        return { result: { content: [{ type: 'text', text }], isError, ...stamp } };
      }
      default:
        return failure('method', 'Method not found.');
    }
  }
}

/** Refuses a request that is too long to read. Clients put its id before its parameters or last, so its ends suffice. */
export function refuseLongRequest(start: string, end: string): string {
  const id = /"id": ?(\d+|"[\w-]*")/.source;
  const found = new RegExp(`^\\{[^{]*${id}`).exec(start) ?? new RegExp(`${id}[^{}]*\\}\\s*$`).exec(end);
  const refusal = failure('request', `A request is limited to ${formatBytes(LIMITS.requestBytes)}.`);
  return encode(found ? tryTo(() => JSON.parse(found[1]!)) : undefined, refusal);
}

const failure = (kind: keyof typeof CODES, message: string, data?: object): Answer => ({
  error: { code: CODES[kind], message, data },
});

const encode = (id: unknown, answer: Answer): string => `${JSON.stringify({ jsonrpc: '2.0', id, ...answer })}\n`;
