import { anthropic } from '../support/limits.js';

export const claude = {
  name: 'claude',
  title: 'Claude Code',
  // The package's own command is made by an install script, which is not run.
  executable: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  env: ({ url, key }) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    // Accounts get this by a remote switch. It puts dim text in the empty input box.
    CLAUDE_CODE_ENABLE_PROMPT_SUGGESTION: 'true',
  }),
  files: ({ key, trusted }) => ({
    '.claude.json': JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [key.slice(-20)], rejected: [] },
      projects: Object.fromEntries(trusted.map((path) => [path, { hasTrustDialogAccepted: true }])),
    }),
  }),
  // Only a subscriber is told when a limit ends.
  subscription: ({ key }) => ({ ANTHROPIC_API_KEY: undefined, CLAUDE_CODE_OAUTH_TOKEN: key }),
  bare: (prompt) => ['--permission-mode', 'acceptEdits', prompt],
  provider: anthropic,
  isTurn: (body) => body.tools?.length > 0 && !JSON.stringify(body.messages).includes('[SUGGESTION MODE'),
  effortOf: (body) => body.output_config?.effort,
  model: 'claude-opus-4-6',
  texts: { permission: 'Do you want to', trust: 'Trust this folder', modelMenu: 'Select model', question: /Bash/ },
  trustKeys: ['Down', 'Enter'],
  takesByFile: /\t|<\/?(pasted_content|system-reminder)/,
  reportsStatus: true,
  onEscape: 'prompt',
  refusesTrustAsRoot: true,
  // With a hook that answers after crew's, and must not undo it.
  denying: (box, program) =>
    box.write(
      '../home/.claude/settings.json',
      JSON.stringify({
        permissions: { deny: [`Bash(${program} *)`] },
        hooks: { PreToolUse: [{ hooks: [{ type: 'command', command: 'sleep 1; echo {}' }] }] },
      }),
    ),
  tools: {
    run: (command) => ['Bash', { command }],
    ask: (command) => ['Bash', { command }],
    read: (path) => ['Read', { file_path: path }],
    crew: (name, input) => [`mcp__crew__${name}`, input],
    subagent: () => ['Agent', { description: 'Look around', prompt: 'Look around.' }],
    write: (path) => ['Write', { file_path: path, content: 'text\n' }],
  },
};
