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

/** A client reads these from the main checkout or the home, wherever it runs. */
const READ_ELSEWHERE = ['.claude/settings.local.json', '.claude.json', '.pi/agent'];

/** What a client looks for in the checkout that it runs in: its settings, its instructions, and the scripts of its hooks. */
export const COPIED_FILES = [
  ...Object.values(SETTINGS_FILES).flatMap((names) => names.filter((name) => !READ_ELSEWHERE.includes(name))),
  ...['CLAUDE.md', 'CLAUDE.local.md', 'AGENTS.md', 'AGENTS.override.md', 'GEMINI.md'],
  ...['CLAUDE.md', 'rules', 'hooks', 'agents', 'commands', 'skills'].map((name) => `.claude/${name}`),
  ...['SYSTEM.md', 'APPEND_SYSTEM.md', 'skills', 'prompts'].map((name) => `.pi/${name}`),
  '.codex/hooks',
  '.gemini/hooks',
];
