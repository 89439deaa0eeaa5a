import { join } from 'node:path';
import { runtimeDir, shortHash } from '../../base/paths.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Access } from '../config/shape.ts';
import type { Project } from '../project.ts';
import type { Certificate } from './certificates.ts';
import type { Programs } from './programs.ts';
import type { Registry } from './registries.ts';

/** What a sandbox is for. */
export interface SandboxRequest {
  /** The checkout that commands may change. */
  dir: string;
  /** They change only a copy of it. */
  isThrowaway?: boolean;
  /** Commands may move the checkout's branch only if it is this one. */
  onlyBranch?: string;
  /** A private folder for the sandbox's own files. */
  box: string;
  /** The environment that its commands will have. */
  env: Environment;
  /** What else must be readable, such as a client's helper files. */
  shown: string[];
  /** Makes the sandbox outlive this process, as one of the processes of the member with this token. */
  token?: string;
  /** The sandbox that this one replaces. */
  running?: Sandbox;
}

export interface SandboxSpec extends SandboxRequest {
  project: Project;
  programs: Programs;
  access: Access;
  /** Paths in a checkout that configure crew or a client. */
  settingsFiles: string[];
  home: string;
  caches: string;
  scratch: string;
}

/** A sandbox that has started. */
export interface Sandbox {
  /** Its first process. The sandbox ends with it. */
  pid: number;
  identity: string;
  box: string;
  programs: Programs;
  network: {
    access: Access;
    registries: Registry[];
    certificate: Certificate;
    /** The person's own proxy, and the hosts that it is not for. */
    upstream?: { url: string; except: string[] };
  };
}

/** Runs its arguments in the sandbox. */
export const runScript = (box: string): string => join(box, 'run');
/** Runs its one argument, a command line, in the sandbox. */
export const shellScript = (box: string): string => join(box, 'sh');
/** Read by a shell's `.`, it moves that shell's whole command into the sandbox. */
export const enterScript = (box: string): string => join(box, 'enter');
/** The folder that is /tmp in the sandbox. It is also there under its own name. */
export const scratchOf = (box: string): string => join(runtimeDir(), `tmp-${shortHash(box)}`);

export const PLAIN_SHELL = '#!/bin/sh\nexec bash -c "$1"\n';
