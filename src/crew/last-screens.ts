import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../base/attempt.ts';
import { readText, replaceFile } from '../base/files.ts';
import { log } from '../base/log.ts';
import type { Project } from '../project/project.ts';
import { filesDirOf } from './launch-options.ts';
import type { Member } from './member.ts';
import type { Members } from './members.ts';

/** A screen is saved this long after a change, and one that keeps changing no more often than the gap allows. */
const SETTLE_MS = 200;
const GAP_MS = 15_000;

/** Keeps each member's visible screen on disk, so that it can be read after `stop` or a reboot. */
export class LastScreens {
  constructor(
    members: Members,
    private readonly project: Project,
  ) {
    members.on('joined', (member) => this.#follow(member));
    members.on('leaving', (member) => members.roster.find(member.name) && this.#save(member));
    members.on('released', (name) => rmSync(this.#pathOf(name), { force: true }));
  }

  of(name: string): string[] {
    return (readText(this.#pathOf(name)) ?? '').split('\n');
  }

  #follow(member: Member): void {
    let timer: NodeJS.Timeout | undefined;
    let savedAt = Number.NEGATIVE_INFINITY;
    const save = () => {
      timer = undefined;
      savedAt = performance.now();
      if (!member.isGone) member.pane.look().then(() => member.isGone || this.#save(member), log);
    };
    const saveSoon = () => {
      timer ??= setTimeout(save, Math.max(SETTLE_MS, savedAt + GAP_MS - performance.now())).unref();
    };
    member.pane.on('output', saveSoon);
    member.on('change', () => {
      clearTimeout(timer);
      timer = setTimeout(save, SETTLE_MS).unref();
    });
    saveSoon();
  }

  /** A full disk costs only this screen. */
  #save({ name, pane }: Member): void {
    const text = pane.view.lines.map((line) => line.trimEnd()).join('\n');
    attempt(() => replaceFile(this.#pathOf(name), text, { mode: 0o600 }));
  }

  #pathOf(name: string): string {
    return join(filesDirOf(this.project, name), 'screen.txt');
  }
}
