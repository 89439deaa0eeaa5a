// Starts a sandbox: namespaces that one idle process keeps alive, and that each command enters.

import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import type { Duplex } from 'node:stream';
import { namesIn } from '../../base/files.ts';
import { resolveLinks } from '../../base/inside.ts';
import { shortHash } from '../../base/paths.ts';
import { identityOf } from '../../base/process-identity.ts';
import { outputOf } from '../../base/run-program.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import { lastLine } from '../../protocol/text.ts';
import { checkoutAt } from '../checkouts.ts';
import type { Access } from '../config/shape.ts';
import { certificateFor, trustedCertificates } from './certificates.ts';
import type { Mounts } from './mounts.ts';
import { NAMESPACES } from './programs.ts';
import { registriesOf } from './registries.ts';
import { writeRunScript } from './script.ts';
import { type Sandbox, type SandboxSpec, scratchOf } from './spec.ts';
import { isRunning, KEEPER_NAME, stopSandbox } from './stop.ts';
import { mountWritable, viewFor } from './view.ts';

/** As process 1 it collects orphans, and it ignores every signal from a command but SIGHUP. */
const KEEPER = 'trap exit HUP; echo ready; exec >/dev/null 2>&1; while :; do sleep infinity & wait $!; done';

/** Keeps `running` if it shows the same files, so that the servers in it go on. */
export async function startSandbox(wanted: Omit<SandboxSpec, 'home' | 'caches' | 'scratch'>): Promise<Sandbox> {
  const { project, env, box, programs, access, running } = wanted;
  const home = env.HOME || homedir();
  const caches = join(env.XDG_CACHE_HOME || join(home, '.cache'), 'crew', 'packages', shortHash(project.root));
  const scratch = scratchOf(box);
  for (const dir of [box, scratch, join(caches, 'cargo')]) mkdirSync(dir, { recursive: true, mode: 0o700 });
  const spec = { ...wanted, home, caches: resolveLinks(caches), scratch: resolveLinks(scratch) };
  const registries = registriesOf(project.root, home, env);
  const certificate = await certificateFor(project, registries);
  // In place, since a running sandbox has this file mounted.
  writeFileSync(join(box, 'certificates.pem'), `${trustedCertificates(env, home)}\n${certificate.cert}\n`);
  writeFileSync(join(box, 'hosts'), access.hosts.join('\n'));

  const url = env.HTTPS_PROXY || env.https_proxy || env.HTTP_PROXY || env.http_proxy;
  const upstream = url
    ? { url, except: (env.NO_PROXY || env.no_proxy || '').split(/[\s,]+/).filter(Boolean) }
    : undefined;
  const network = { access, registries, certificate, upstream };
  const filesOf = ({ hosts, ports, ...files }: Access) => JSON.stringify(files);
  if (running && isRunning(running) && filesOf(running.network.access) === filesOf(access))
    return { ...running, network };
  if (running) stopSandbox(running);

  const startWith = async (mountCheckout: typeof mountWritable) => {
    const view = viewFor(spec, mountCheckout);
    return { view, pid: await startKeeper(spec, view.mounts) };
  };
  // Before bubblewrap 0.11, and on some file systems, there is no overlay.
  const onCopy = () => startWith(overlayIn(box)).catch(async () => startWith(await copyOf(spec)));
  const { view, pid } = await (spec.isThrowaway ? onCopy() : startWith(mountWritable));
  writeRunScript(spec, pid, view);
  return { pid, identity: identityOf(pid)!, box, programs, network };
}

function overlayIn(box: string): typeof mountWritable {
  return (mounts, dir) => {
    const layers = ['changes', 'work'].map((name) => join(`${scratchOf(box)}-copy`, shortHash(dir), name));
    for (const layer of layers) mkdirSync(layer, { recursive: true });
    mounts.other(dir, ['--overlay-src', dir, '--overlay', ...layers, dir]);
  };
}

async function copyOf({ dir, box, project }: SandboxSpec): Promise<typeof mountWritable> {
  const copyFor = (path: string) => join(box, 'copy', shortHash(path));
  for (const path of dir === project.root ? [dir] : [dir, checkoutAt(project, dir)!.gitDir]) {
    const entries = namesIn(path).flatMap((name) => (name === '.git' ? [] : join(path, name)));
    mkdirSync(copyFor(path), { recursive: true });
    await outputOf('cp', ['-a', '--reflink=auto', '--', ...entries, copyFor(path)]);
  }
  return (mounts, path) => mounts.bind('write', copyFor(path), path);
}

/** Returns the id of the sandbox's first process. */
async function startKeeper({ programs, token }: SandboxSpec, mounts: Mounts): Promise<number> {
  // With a map of users from us, bwrap makes one user namespace and not two. Only then can nsenter enter it.
  const options = [...NAMESPACES, '--userns-block-fd', '4', '--info-fd', '5', '--cap-drop', 'ALL', '--as-pid-1'];
  const args = ['--args', '3', '--', '/bin/sh', '-c', KEEPER, KEEPER_NAME];
  const child = process.getBuiltinModule('node:child_process').spawn(programs.bwrap, args, {
    cwd: '/',
    env: { PATH: '/usr/bin:/bin', CREW_TOKEN: token },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe', 'pipe', 'pipe'],
  });
  const [, stdout, stderr, optionsPipe, goOn, info] = child.stdio as unknown as Duplex[];
  let errors = '';
  stderr!.on('data', (text) => (errors += text));
  for (const pipe of [optionsPipe!, goOn!]) pipe.on('error', () => {});
  optionsPipe!.end([...options, ...(token ? [] : ['--die-with-parent']), ...mounts.options, ''].join('\0'));
  const ended = once(child, 'close').then(() => Promise.reject(new Error(lastLine(errors.trim()))));
  ended.catch(() => {});
  try {
    const [report] = await Promise.race([once(info!, 'data'), ended]);
    const pid = Number(/"child-pid": *(\d+)/.exec(String(report))![1]);
    const [uid, gid] = [process.getuid!(), process.getgid!()];
    const maps = { setgroups: 'deny', uid_map: `${uid} ${uid} 1`, gid_map: `${gid} ${gid} 1` };
    for (const [name, text] of Object.entries(maps)) writeFileSync(`/proc/${pid}/${name}`, text, { flag: 'r+' });
    goOn!.end('\n');
    await Promise.race([once(stdout!, 'data'), ended]);
    return pid;
  } catch (error) {
    child.kill('SIGKILL');
    throw new CrewError(
      `The sandbox cannot start: ${messageOf(error) || `${basename(programs.bwrap)} failed`}`,
      'unreachable',
    );
  } finally {
    for (const stream of child.stdio) stream?.destroy();
    child.unref();
  }
}
