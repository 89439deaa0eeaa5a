// `npm start`: the dashboard, for the folder that npm was called from. Further arguments go to crew.
process.chdir(process.env.INIT_CWD ?? '.');
// What npm sets for its script would otherwise reach every member, and redirect their own npm commands.
for (const name of Object.keys(process.env)) {
  if (/^(npm_|INIT_CWD$)/.test(name)) delete process.env[name];
}
if (process.argv.length === 2 && process.stdin.isTTY && process.stdout.isTTY) process.argv.push('dashboard');
await import('../dist/crew.cjs');
