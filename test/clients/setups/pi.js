import { openai } from '../support/limits.js';

export const pi = {
  name: 'pi',
  title: 'pi',
  // Written by scripts/setup-pi.js, to run it with a Node that is new enough.
  executable: '../runtime/pi',
  env: () => ({ PI_OFFLINE: '1', PI_TELEMETRY: '0' }),
  files: ({ url, key, trusted }) => ({
    '.pi/agent/models.json': JSON.stringify({
      providers: {
        mock: {
          baseUrl: `${url}/v1`,
          api: 'openai-completions',
          apiKey: key,
          models: [{ id: 'usual' }, { id: 'chosen', reasoning: true }],
        },
      },
    }),
    '.pi/agent/settings.json': JSON.stringify({
      defaultProvider: 'mock',
      defaultModel: 'usual',
      retry: { baseDelayMs: 10 },
    }),
    // It asks for trust only where a project has settings of its own.
    ...(trusted.length === 0 && { '../atlas/.pi/settings.json': '{}' }),
  }),
  bare: (prompt) => [prompt],
  provider: openai,
  isTurn: (body) => body.tools?.length > 0,
  effortOf: (body) => body.reasoning_effort,
  model: 'chosen',
  texts: { permission: 'Allow ', trust: 'Trust project folder', modelMenu: 'chosen', question: /Allow bash\?/ },
  trustKeys: ['Enter'],
  takesMailByPlugin: true,
  midTurnStatus: 'submitted',
  reportsStatus: true,
  tools: {
    run: (command) => ['bash', { command }],
    ask: (command) => ['bash', { command }],
    write: (path) => ['write', { path, content: 'text\n' }],
    read: (path) => ['read', { path }],
    crew: (name, args) => [`crew_${name}`, args],
  },
};
