// The background process of one crew. `crew` starts it, and reads from descriptor 3 whether that worked.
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

// It has been read by now, and is not meant for what the server starts.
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

function report(text: string): void {
  try {
    writeSync(STARTER, text);
    closeSync(STARTER);
  } catch {
    // The command that started us was interrupted.
  }
}

async function start(project: Project): Promise<void> {
  mkdirSync(project.stateDir, { recursive: true, mode: 0o700 });
  // A command that finds the socket gone sends this, as with tmux. Without a handler it would end us.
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
