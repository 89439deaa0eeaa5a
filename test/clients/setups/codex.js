import { codexDialect } from '../support/codex-dialect.js';
import { chatgpt } from '../support/limits.js';

/** Its default model calls nearly every tool from a script. */
const script = (tool, input) => ['exec', `text(await tools.${tool}(${JSON.stringify(input)}))`];

export const codex = {
  name: 'codex',
  title: 'Codex',
  executable: '@openai/codex/bin/codex.js',
  env: ({ key }) => ({ MOCK_KEY: key }),
  files: ({ url, trusted }) => ({
    '.codex/config.toml': `
      check_for_update_on_startup = false
      model_provider = "mock"
      analytics.enabled = false
      feedback.enabled = false
      # The repository is in the temporary folder, which would otherwise be writable as a whole.
      sandbox_workspace_write.exclude_slash_tmp = true
      model_providers.mock = { name = "mock", base_url = "${url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
      ${trusted.map((path) => `[projects."${path}"]\ntrust_level = "trusted"`).join('\n')}
    `,
  }),
  bare: (prompt) => ['--no-daemon', prompt],
  provider: chatgpt,
  isTurn: (body) => !body.text?.format,
  dialect: codexDialect,
  effortOf: (body) => body.reasoning?.effort,
  model: 'gpt-6-luna',
  texts: {
    permission: 'Would you like to',
    trust: 'Trust this folder',
    modelMenu: 'Select Model',
    question: /Bash|Would you like/,
  },
  trustKeys: ['Enter'],
  // It takes an Enter that follows a burst of keys for a line break.
  submitKey: 'Tab',
  cannotAskForHook: true,
  reportsStatus: true,
  onEscape: 'queue',
  denying: (box, program) =>
    box.write('../home/.codex/rules/own.rules', `prefix_rule(pattern=["${program}"], decision="forbidden")`),
  tools: {
    run: (cmd) => script('exec_command', { cmd }),
    ask: (cmd) => script('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'May I?' }),
    read: (path) => script('exec_command', { cmd: `cat ${path}` }),
    write: (path) => script('apply_patch', `*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch`),
    crew: (name, input) => script(`mcp__crew__${name.replaceAll('-', '_')}`, input),
    subagent: () => ['collaboration.spawn_agent', { task_name: 'look', message: 'Look around.' }],
  },
};
