// The terminal host. The server starts it with the crew's folder. A keeper starts it with an inheritance too.
import { attempt } from '../../base/attempt.ts';
import { daemonOf, reportStart } from '../../base/daemon.ts';
import { hostLock } from '../../base/lock.ts';
import { log } from '../../base/log.ts';
import { serverAddress } from '../../base/paths.ts';
import { messageOf } from '../../protocol/errors.ts';
import { buildOf } from './build.ts';
import { Host } from './host.ts';
import type { Inheritance } from './keeper.ts';

const [script = '', stateDir, inherited] = process.argv.slice(1);

// A fault in one pane must not end the others. Node reports unhandled rejections here too.
process.on('uncaughtException', log);
process.stderr.on('error', () => {});
process.on('SIGHUP', () => {});

// Without a folder, this is a trial that all the code loads.
if (stateDir) {
  start(stateDir, inherited ? JSON.parse(inherited) : undefined).then(
    () => inherited || reportStart(),
    (error) => {
      if (inherited) log(error);
      else reportStart(messageOf(error));
      process.exit(1);
    },
  );
}

async function start(stateDir: string, inheritance: Inheritance | undefined): Promise<void> {
  const keeper = process.ppid;
  const lock = hostLock(stateDir);
  const socket = inheritance?.socket ?? `${serverAddress(stateDir)}.host`;
  // With no lock the project has been moved or deleted, and nobody could find the members.
  if ((inheritance && !lock.read()) || !lock.take({ socket })) {
    if (!inheritance) reportStart();
    process.exit(0);
  }
  process.title = 'crew host';
  const host = new Host(stateDir, socket, buildOf(script), daemonOf(script, [stateDir]));
  if (inheritance) {
    await host.inherit(inheritance);
    if (process.ppid === keeper && keeper > 1) attempt(() => process.kill(keeper, 'SIGKILL'));
  }
  await host.listen();
  host.server.revive();
}
