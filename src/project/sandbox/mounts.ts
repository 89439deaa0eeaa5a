// Collects what a sandbox sees at each path, and words that as bwrap's options.
import { existsSync, lstatSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { attempt } from '../../base/attempt.ts';
import { isWithin, resolveLinks } from '../../base/inside.ts';

type Mount = { kind: 'empty' } | { kind: 'read' | 'write'; source: string } | { kind: 'other'; options: string[] };

/** It begins as the whole machine, read-only. The mount with the longest path decides what is at a place. */
export class Mounts {
  readonly #byPath = new Map<string, Mount>([['/', { kind: 'read', source: '/' }]]);

  /** Puts an empty, read-only folder there. What is shown below it still appears. */
  empty(path: string): void {
    this.#byPath.set(path, { kind: 'empty' });
  }

  bind(kind: 'read' | 'write', source: string, path = source): void {
    this.#byPath.set(path, { kind, source });
  }

  other(path: string, options: string[]): void {
    this.#byPath.set(path, { kind: 'other', options });
  }

  /** Makes a file or folder readable under this name and its real one, unless it is already. */
  show(path: string): void {
    if (!existsSync(path)) return;
    const real = resolveLinks(path);
    if (!this.isShown(real)) this.bind('read', real);
    // Where a link on the way is shown, that link leads to the real name.
    const hasShownLink = ancestorsOf(path).some((each) => this.isShown(each) && isLink(each));
    if (!this.isShown(path) && !hasShownLink) this.bind('read', real, path);
  }

  /** Covers a file or folder that would be readable. */
  hide(path: string, emptyFile: string): void {
    const real = resolveLinks(path);
    const stats = attempt(() => statSync(real));
    if (!stats || !this.isShown(real)) return;
    if (stats.isDirectory()) this.empty(real);
    else this.bind('read', emptyFile, real);
  }

  /** Whether the machine's own file is what a command finds at this path. */
  isShown(path: string): boolean {
    const at = ancestorsOf(path).find((each) => this.#byPath.has(each))!;
    const mount = this.#byPath.get(at)!;
    return mount.kind === 'other' || (mount.kind !== 'empty' && resolveLinks(at) === mount.source);
  }

  /** The paths of the mounts inside a folder. */
  below(dir: string): string[] {
    return [...this.#byPath.keys()].filter((path) => path !== dir && isWithin(path, dir));
  }

  get options(): string[] {
    const mounts = [...this.#byPath].sort(([a], [b]) => a.length - b.length);
    const optionsOf = (path: string, mount: Mount) => {
      if (mount.kind === 'other') return mount.options;
      if (mount.kind === 'empty') return ['--tmpfs', path];
      return [mount.kind === 'read' ? '--ro-bind' : '--bind', mount.source, path];
    };
    return [
      ...mounts.flatMap(([path, mount]) => optionsOf(path, mount)),
      // Last, since bwrap first has to make the mount points in them.
      ...mounts.flatMap(([path, { kind }]) => (kind === 'empty' ? ['--remount-ro', path] : [])),
    ];
  }
}

/** The path itself first. */
function ancestorsOf(path: string): string[] {
  return path === '/' ? [path] : [path, ...ancestorsOf(dirname(path))];
}

const isLink = (path: string) => attempt(() => lstatSync(path).isSymbolicLink());
