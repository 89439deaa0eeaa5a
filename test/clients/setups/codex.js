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
  isTurn: (body) => !body.text?.format,
  effortOf: (body) => body.reasoning?.effort,
  model: 'mock-model',
  texts: { permission: 'Would you like to', trust: 'Trust this folder', modelMenu: 'Select Model' },
  trustKeys: ['Enter'],
  tab: '\t',
  sandboxesCrew: true,
  lacksFailureHook: true,
  tools: {
    run: (cmd) => ['exec_command', { cmd }],
    ask: (cmd) => ['exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'May I?' }],
    write: (path) => [
      'exec_command',
      { cmd: `apply_patch <<'EOF'\n*** Begin Patch\n*** Add File: ${path}\n+text\n*** End Patch\nEOF` },
    ],
  },
};
