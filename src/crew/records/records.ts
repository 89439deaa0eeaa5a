// The texts that briefings are made of. They are in the person's configuration, so no repository can change them.
import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { backUp } from '../../base/backup.ts';
import { readText, saveFile } from '../../base/files.ts';
import { configHome } from '../../base/paths.ts';
import { sha256 } from '../../base/sha256.ts';
import type { Environment } from '../../protocol/wire.ts';
import * as specialists from './specialists.ts';
import communication from './templates/communication.md';
import lead from './templates/lead.md';
import workflow from './templates/workflow.md';

/** What `init` writes, by the path that the person's own version has. */
export const TEMPLATES = new Map([
  ['communication.md', communication],
  ['workflow.md', workflow],
  ['personas/lead.md', lead],
]);

export const SPECIALISTS = new Map(Object.entries(specialists));

/** All that crew ships. */
export const SHIPPED = new Map([...TEMPLATES, ...SPECIALISTS]);

/** The hashes of templates that an earlier `init` wrote and that would now mislead: the first release's lead. */
const OUTDATED = ['da123ce54ba6c50fdeaadee3dc8eb4c6f18877bcb04a9b9f4309c49d146e6040'];

export class Records {
  readonly dir: string;

  constructor(env: Environment) {
    this.dir = configHome(env);
  }

  pathOf(name: string): string {
    return join(this.dir, name);
  }

  /** The person's version, else crew's. */
  read(name: string): string | undefined {
    const own = readText(this.pathOf(name));
    return own === undefined || OUTDATED.includes(sha256(own)) ? SHIPPED.get(name) : own;
  }

  /** Returns the path of a backup, if the text that was replaced was the person's own. */
  write(name: string, text: string): string | undefined {
    const path = this.pathOf(name);
    const isOwn = existsSync(path) && ![text, SHIPPED.get(name)].includes(attempt(() => readText(path)) ?? '');
    const backup = isOwn ? backUp(path) : undefined;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    saveFile(path, text);
    return backup;
  }

  /** Puts crew's version in place. Returns where an edited one was saved. */
  restore(name: string): string | undefined {
    const template = TEMPLATES.get(name)!;
    return readText(this.pathOf(name)) === template ? undefined : this.write(name, template);
  }
}

export const clientInstructions = (client: string): string => `client-instructions/${client}.md`;
