// The server of one crew. A command starts it, and the terminal host starts it again whenever it dies.
import './viewer/ink-worker.ts';
import { mkdirSync, rmSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { version } from '../../package.json';
import { reportStart } from '../base/daemon.ts';
import { serverLock } from '../base/lock.ts';
import { log, rotateLogIn } from '../base/log.ts';
import { serverAddress } from '../base/paths.ts';
import type { Project } from '../project/project.ts';
import { serverDaemon } from '../project/start-server.ts';
import { messageOf } from '../protocol/errors.ts';
import { FOR_VIEW } from '../protocol/wire.ts';
import { HostLink } from '../pty/remote/host-link.ts';
import { App } from './app.ts';
import { Listener } from './listener.ts';
import { stopWhenProjectGoes } from './watch-project.ts';

// glibc has read this setting by now. The programs that the server starts must not inherit it.
delete process.env.GLIBC_TUNABLES;

// A fault in one part must not close every open dialog. Node reports unhandled rejections here too.
process.on('uncaughtException', log);
process.stderr.on('error', () => {});

start(JSON.parse(process.argv[2]!) as Project).then(
  () => reportStart(),
  (error) => {
    if (!reportStart(messageOf(error))) log(error);
    process.exit(1);
  },
);

async function start(project: Project): Promise<void> {
  mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
  // A command that finds the socket gone sends SIGUSR2, as with tmux. Without a handler the signal would end the server.
  let listener: Listener | undefined;
  process.on('SIGUSR2', () => listener?.listen());
  const socket = serverAddress(project.stateDir);
  if (!serverLock(project.stateDir).take({ socket, version })) {
    reportStart();
    process.exit(0);
  }
  rotateLogIn(project.stateDir);
  process.title = `crew server ${project.name}`;

  const host = new HostLink(
    project.stateDir,
    fileURLToPath(new URL('host.cjs', import.meta.url)),
    serverDaemon(project),
  );
  const app = new App(project, `${socket}.ssh`, host, await host.join());
  if (process.argv.at(-1) === FOR_VIEW) host.start();
  process.on('uncaughtException', (error) => app.uncaught.note(error));
  listener = new Listener(app, socket, async () => {
    app.dispose();
    rmSync(socket, { force: true });
    await host.quit();
    process.exit(0);
  });
  await listener.listen();
  stopWhenProjectGoes(app);
  process.on('SIGHUP', () => {});
}
