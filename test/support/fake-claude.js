// A stand-in for Claude Code that is ready for input at once, and lists crew's tools only when it gets SIGUSR1.
import { execSync, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';

const option = (name) => process.argv[process.argv.indexOf(name) + 1];
const { hooks } = JSON.parse(readFileSync(option('--settings'), 'utf8'));
const { command, args } = JSON.parse(option('--mcp-config')).mcpServers.crew;
const hook = (name, fields) =>
  execSync(hooks[name][0].hooks[0].command, { input: JSON.stringify({ hook_event_name: name, ...fields }) });
const write = (text) => process.stdout.write(text);
const draw = (text) => write(`\x1b[2J\x1b[H───\x1b[3H───\x1b[2H❯ ${text.replace(/\s/g, '').slice(-40)}`);

process.on('SIGUSR1', () => {
  // The relay falls back on `crew mcp` where it cannot make its folder.
  const server = process.env.WITHOUT_RELAY ? spawn('crew', ['mcp']) : spawn(command, args);
  server.stdin.write('{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n');
});

let box = '';
process.stdin.setRawMode(true).setEncoding('utf8');
process.stdin.on('data', (text) => {
  box += text.replace(/\x1b\[20[01]~/g, '');
  if (box.endsWith('\r')) {
    hook('UserPromptSubmit', { prompt: box });
    box = '';
  }
  draw(box);
});
hook('SessionStart');
write('\x1b[?2004h\x1b]7501;state=idle\x1b\\');
draw('');
