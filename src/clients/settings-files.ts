/** For each client, the files and folders in a project or a home that hold its rules or start programs with it. */
export const SETTINGS_FILES: Record<string, string[]> = {
  claude: ['.claude/settings.json', '.claude/settings.local.json', '.claude.json', '.mcp.json'],
  codex: ['.codex/config.toml', '.codex/hooks.json', '.codex/rules'],
  gemini: [
    ...['settings.json', '.env', 'policies', 'extensions', 'trustedFolders.json'].map((name) => `.gemini/${name}`),
    '.geminiignore',
  ],
  opencode: [
    ...['opencode.json', 'opencode.jsonc'].flatMap((name) => [name, `.opencode/${name}`]),
    ...['plugin', 'tool', 'agent', 'mode'].flatMap((name) => [`.opencode/${name}`, `.opencode/${name}s`]),
  ],
  pi: ['.pi/settings.json', '.pi/mcp.json', '.pi/extensions', '.pi/agent'],
};
