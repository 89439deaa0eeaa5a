// The background process of one crew. `crew` starts it, and reads from descriptor 3 whether the start worked.
import { attempt } from '../base/attempt.ts';
import './viewer/ink-worker.ts';
import { closeSync, mkdirSync, rmSync, writeSync } from 'node:fs';
import { serverLock } from '../base/lock.ts';
import { log, rotateLogIn } from '../base/log.ts';
import { serverAddress } from '../base/paths.ts';
import type { Project } from '../project/project.ts';
import { messageOf } from '../protocol/errors.ts';
import { READY } from '../protocol/wire.ts';
import { App } from './app.ts';
import { Listener } from './listener.ts';
import { keepDescriptorsPrivate } from './private-descriptors.ts';
import { stopWhenProjectGoes } from './watch-project.ts';

const STARTER = 3;

// glibc has read this setting by now. The programs that the server starts must not inherit it.
delete process.env.GLIBC_TUNABLES;
keepDescriptorsPrivate();

// The agents live in this process, so no fault may end it. Node reports unhandled rejections here too.
process.on('uncaughtException', log);
process.stderr.on('error', () => {});

start(JSON.parse(process.argv[2]!) as Project).then(
  () => report(READY),
  (error) => {
    report(messageOf(error));
    process.exit(1);
  },
);

/** The write fails if the command that started the server was interrupted. */
function report(text: string): void {
  attempt(() => {
    writeSync(STARTER, text);
    closeSync(STARTER);
  });
}

async function start(project: Project): Promise<void> {
  mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
  // A command that finds the socket gone sends SIGUSR2, as with tmux. Without a handler the signal would end the server.
  let listener: Listener | undefined;
  process.on('SIGUSR2', () => listener?.listen());
  const socket = serverAddress(project.stateDir);
  if (!serverLock(project.stateDir).take({ socket })) {
    report(READY);
    process.exit(0);
  }
  rotateLogIn(project.stateDir);
  process.title = `crew server ${project.name}`;

  const app = new App(project, `${socket}.ssh`);
  process.on('uncaughtException', (error) => app.uncaught.note(error));
  listener = new Listener(app, socket, () => {
    app.dispose();
    rmSync(socket, { force: true });
    process.exit(0);
  });
  await listener.listen();
  stopWhenProjectGoes(app);
  for (const signal of ['SIGTERM', 'SIGINT'] as const) process.on(signal, () => app.stop());
  process.on('SIGHUP', () => {});
}
