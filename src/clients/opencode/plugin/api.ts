// The part of opencode's plugin interfaces that we use, as of 1.19.

import type { Rules } from '../reading.ts';

export interface Config {
  instructions?: string[];
  mcp?: Record<string, object>;
  permission?: Rules;
  agent?: Record<string, { permission?: Rules } | undefined>;
}

export interface Session {
  id: string;
  parentID?: string;
  agent?: string;
  model?: { providerID: string; id: string; variant?: string };
}

export interface Part {
  id: string;
  sessionID: string;
  messageID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  time?: { end?: number };
  /** These two are on the part that ends a step. */
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

/** `next` is when opencode will try again, in milliseconds since 1970. */
type Status = { type: 'idle' | 'busy' } | { type: 'retry'; message: string; next: number };

interface SessionError {
  name: string;
  data?: { message?: string; statusCode?: number; responseHeaders?: Record<string, string> };
}

type EventOf<Type, Properties> = { type: Type; properties: Properties };
export type Event =
  | EventOf<'session.status', { sessionID: string; status: Status }>
  | EventOf<'session.error', { sessionID?: string; error?: SessionError }>
  | EventOf<'permission.asked', { id: string; sessionID: string; permission: string; patterns: string[] }>
  | EventOf<'question.asked', { id: string; sessionID: string; questions: { question: string }[] }>
  | EventOf<'permission.replied' | 'question.replied' | 'question.rejected', { requestID: string; reply?: string }>
  | EventOf<'message.updated', { info: { sessionID: string; role: string; parentID?: string } }>
  | EventOf<'message.part.updated', { part: Part }>;

export interface UserMessage {
  id: string;
  agent: string;
  model: { providerID: string; modelID: string; variant?: string };
}

export interface ServerInput {
  directory: string;
  client: {
    session: {
      get(request: { path: { id: string } }): Promise<{ data?: Session }>;
      prompt(request: { path: { id: string }; body: Omit<Prompt, 'sessionID'> }): Promise<unknown>;
    };
  };
}

export interface ServerHooks {
  config(config: Config): Promise<void>;
  event(input: { event: Event }): Promise<void>;
  'shell.env'(input: object, output: { env: Record<string, string> }): Promise<void>;
  'tool.execute.before'(
    input: { tool: string; sessionID: string },
    output: { args: Record<string, unknown> },
  ): Promise<void>;
  'tool.execute.after'(input: { tool: string }, result: { output: string }): Promise<void>;
  'chat.message'(input: { sessionID: string }, output: { message: UserMessage; parts: Part[] }): Promise<void>;
}

export interface Prompt {
  sessionID: string;
  messageID?: string;
  parts: { type: 'text'; text: string }[];
  agent?: string;
  model?: { providerID: string; modelID: string };
  variant?: string;
}

export interface Tui {
  route: {
    current: { params?: { sessionID?: string } };
    navigate(name: 'home' | 'session', params?: { sessionID: string }): void;
  };
  client: {
    session: {
      get(request: { sessionID: string }): Promise<{ data?: Session }>;
      create(request: object): Promise<{ data?: Session }>;
      promptAsync(prompt: Prompt): Promise<unknown>;
    };
  };
  lifecycle: { signal: AbortSignal };
}

/** The top-level conversation of a session, which may be a subagent's. */
export async function rootOf(id: string, get: (id: string) => Promise<{ data?: Session }>): Promise<Session> {
  const session = (await get(id)).data ?? { id };
  return session.parentID ? rootOf(session.parentID, get) : session;
}
