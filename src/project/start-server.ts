// Starts a crew's server in the background.
import { fileURLToPath } from 'node:url';
import { type Daemon, daemonOf, startDaemon } from '../base/daemon.ts';
import { FOR_VIEW, type Install } from '../protocol/wire.ts';
import type { Project } from './project.ts';

/** The Node and the copy of crew that this process runs on. */
export function ownInstall(): Install {
  return { node: process.execPath, server: fileURLToPath(new URL('server.cjs', import.meta.url)) };
}

export function serverDaemon(project: Project, { node, server } = ownInstall()): Daemon {
  return daemonOf(server, [JSON.stringify(project)], node);
}

export function startServer(project: Project, isForView = false): Promise<void> {
  const daemon = serverDaemon(project);
  if (isForView) daemon.args.push(FOR_VIEW);
  return startDaemon(daemon, project.stateDir, 'server');
}
