// The part of pi's extension interface that we use, as of 1.11.

export interface Context {
  cwd: string;
  isIdle(): boolean;
  sessionManager: { getSessionId(): string; getSessionFile(): string | undefined };
  ui: { confirm(title: string, text: string, options: { signal?: AbortSignal }): Promise<boolean> };
  signal?: AbortSignal;
}

interface Message {
  role: string;
  content: string | { type: string; text?: string }[];
  stopReason?: string;
  errorMessage?: string;
}

export interface ToolCall {
  toolName: string;
  input: Record<string, unknown>;
}

interface Events {
  session_start: { reason: string };
  session_shutdown: object;
  before_agent_start: { systemPromptOptions: { sections: Record<string, string> } };
  agent_start: object;
  after_provider_response: { status: number; headers: Record<string, string> };
  message_end: { message: Message };
  tool_call: ToolCall;
  tool_result: { toolName: string; content: { type: string; text?: string }[] };
  turn_start: object;
  turn_end: { entries: object[]; outcome: 'completed' | 'aborted' | 'error' };
  agent_settled: { aborted: boolean };
  ui_prompt_start: { title?: string };
  ui_prompt_end: object;
}

export interface Pi {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendUserMessage(text: string, options: { deliverAs: 'steer' }): void;
  registerMcpServer(name: string, config: object): void;
  getActiveTools(): string[];
  setActiveTools(names: string[]): void;
  registerTool(tool: {
    name: string;
    label: string;
    description: string;
    parameters: object;
    execute(id: string, args: Record<string, unknown>, signal?: AbortSignal): Promise<object>;
  }): void;
}
