import { openai } from '../support/limits.js';

export const opencode = {
  name: 'opencode',
  title: 'opencode',
  // The package's own command is made by an install script, which is not run.
  executable: `opencode-linux-${process.arch}/bin/opencode`,
  env: ({ url, key }) => ({
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    npm_config_offline: 'true',
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      share: 'disabled',
      model: 'mock/usual',
      enabled_providers: ['mock'],
      provider: {
        mock: {
          npm: '@ai-sdk/openai-compatible',
          options: { baseURL: `${url}/v1`, apiKey: key },
          models: { usual: {}, chosen: { reasoning: true } },
        },
      },
    }),
  }),
  files: () => ({}),
  bare: (prompt) => ['--prompt', prompt],
  provider: openai,
  isTurn: (body) => body.tools?.length > 0,
  effortOf: (body) => body.reasoning_effort,
  model: 'mock/chosen',
  texts: { permission: 'Permission required', modelMenu: 'Select model', question: /Allow bash\? node/ },
  waitsOutLimits: true,
  takesMailByPlugin: true,
  interruptKeys: ['Escape', 'Escape'],
  denying: (box, program) =>
    box.write(
      '../home/.config/opencode/opencode.json',
      JSON.stringify({ permission: { bash: { [`${program} *`]: 'deny' } } }),
    ),
  tools: {
    run: (command) => ['bash', { command, description: 'A command' }],
    ask: (command) => ['bash', { command, description: 'A command' }],
    write: (path) => ['write', { filePath: path, content: 'text\n' }],
    read: (path) => ['read', { filePath: path }],
    subagent: () => ['task', { description: 'Look around', prompt: 'Look around.', subagent_type: 'general' }],
    crew: (name, args) => [`crew_${name}`, args],
  },
};
