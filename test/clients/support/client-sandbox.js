import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Sandbox } from '../../support/sandbox.js';
import { Agent } from './agent.js';
import { MockModel } from './model.js';

const INSTALLED = fileURLToPath(new URL('../installed/node_modules', import.meta.url));

// Unlike os.networkInterfaces(), this lists interfaces that are down too.
const interfaces = readFileSync('/proc/net/dev', 'utf8').match(/[^\s:]+(?=:)/g);
if (interfaces.some((name) => name !== 'lo')) {
  throw new Error(`Real clients run only with no network but loopback; found ${interfaces}. Use npm run test:clients.`);
}

/** A sandbox that has real clients on its PATH, each set up to use a mock model of its own. */
export class ClientSandbox extends Sandbox {
  /** Returns the client's model. */
  async install(client, { isTrusted = true } = {}) {
    const model = await MockModel.start(client);
    const setting = { url: model.url, key: model.key, trusted: isTrusted ? [this.repo] : [] };
    symlinkSync(join(INSTALLED, client.executable), join(this.bin, client.name));
    Object.assign(this.env, client.env(setting));
    for (const [path, content] of Object.entries(client.files(setting))) this.write(`../home/${path}`, content);
    return model;
  }
}

/** Summons a client in a new sandbox, without waiting for it to start. */
export async function summon(client, { flags = [], env, isTrusted, wrapper } = {}) {
  const sandbox = new ClientSandbox();
  const model = await sandbox.install(client, { isTrusted });
  Object.assign(sandbox.env, env);
  if (wrapper) sandbox.settings({ clients: { [client.name]: { command: `node '${wrapper}' ${client.name}` } } });
  await sandbox.crew('summon', 'ada', '--client', client.name, ...flags);
  return new Agent(sandbox, 'ada', model);
}
