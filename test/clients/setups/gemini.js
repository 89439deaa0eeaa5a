import { google } from '../support/limits.js';

export const gemini = {
  name: 'gemini',
  title: 'Gemini CLI',
  executable: '@google/gemini-cli/bundle/gemini.js',
  env: ({ url, key }) => ({ GEMINI_API_KEY: key, GOOGLE_GEMINI_BASE_URL: url }),
  files: ({ trusted }) => ({
    '.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      // Without a model, it first asks one which to use.
      model: { name: 'gemini-2.5-pro' },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
    }),
    '.gemini/trustedFolders.json': JSON.stringify(Object.fromEntries(trusted.map((path) => [path, 'TRUST_FOLDER']))),
  }),
  bare(prompt, box) {
    const path = '../home/.gemini/settings.json';
    box.write(path, JSON.stringify({ ...JSON.parse(box.read(path)), context: { includeDirectoryTree: false } }));
    return ['--approval-mode=auto_edit', '--prompt-interactive', prompt];
  },
  provider: google,
  isTurn: (body) => body.tools?.length > 0,
  model: 'mock-model',
  texts: {
    permission: 'Allow execution of',
    edit: 'Apply this change',
    trust: 'Do you trust',
    modelMenu: 'Select Model',
    question: /Allow execution/,
  },
  trustKeys: ['Enter'],
  leaveShellKey: 'Escape',
  takesByFile: /@\S|\t|^.{8000}|^(?:.*\n){1000}/m,
  stopsAtQuota: '2',
  lacksMidTurnMail: true,
  denying: (box, program) =>
    box.write(
      '../home/.gemini/policies/own.toml',
      `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${program}"\ndecision = "deny"\npriority = 100\n`,
    ),
  tools: {
    run: (command) => ['run_shell_command', { command }],
    ask: (command) => ['run_shell_command', { command }],
    read: (path) => ['read_file', { file_path: path }],
    write: (path) => ['write_file', { file_path: path, content: 'text\n' }],
    crew: (name, input) => [`mcp_crew_${name}`, input],
    subagent: () => ['invoke_agent', { agent_name: 'generalist', prompt: 'Look around.' }],
  },
};
