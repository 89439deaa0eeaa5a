// The proxy reads the requests to a registry that takes uploads, so commands must trust a certificate of crew's for it.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { attempt } from '../../base/attempt.ts';
import { readText, replaceFile } from '../../base/files.ts';
import { shortHash } from '../../base/paths.ts';
import { outputOf } from '../../base/run-program.ts';
import type { Environment } from '../../protocol/wire.ts';
import type { Project } from '../project.ts';
import { type Registry, userNpmrc } from './registries.ts';
import { CERTIFICATE_VARIABLES } from './variables.ts';

const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
];

export interface Certificate {
  key: string;
  cert: string;
}

/** Only sandboxes trust it, so it is kept for as long as the registries stay the same. */
export async function certificateFor({ stateDir }: Project, registries: Registry[]): Promise<Certificate> {
  const hosts = registries.filter(({ isInspected }) => isInspected).map(({ origin }) => new URL(origin).hostname);
  const file = join(stateDir, 'certificates', `${shortHash(hosts.join())}.json`);
  const known = attempt(() => JSON.parse(readFileSync(file, 'utf8')));
  if (known) return known;
  const program = fileURLToPath(new URL('certificate.cjs', import.meta.url));
  const text = await outputOf(process.execPath, [program, ...hosts.map((host) => host.replace(/[[\]]/g, ''))], {
    env: {},
  });
  mkdirSync(dirname(file), { recursive: true });
  replaceFile(file, text, { mode: 0o600 });
  return JSON.parse(text);
}

/** The authorities that the person's tools trust, as one text. */
export function trustedCertificates(env: Environment, home: string): string {
  const ofNpm = /^\s*cafile\s*=\s*(.+)/m.exec(attempt(() => readText(userNpmrc(env, home))) ?? '')?.[1];
  const named = CERTIFICATE_VARIABLES.map((name) => env[name]);
  const system = SYSTEM_BUNDLES.find(existsSync);
  const texts = [...new Set([system, ofNpm, ...named])].map(
    (path) => path && attempt(() => readFileSync(path, 'utf8')),
  );
  return [...texts, ...(system ? [] : process.getBuiltinModule('node:tls').rootCertificates)]
    .filter(Boolean)
    .join('\n');
}
