import { EventEmitter } from 'node:events';

/**
 * Values that outlive the server without being written to disk, such as environments. The terminal host has a copy of
 * them as JSON, and hands it to the next server. That may be a later version, so a key's value must keep its shape.
 */
export class Kept extends EventEmitter<{ change: [key: string, value: unknown] }> {
  readonly values = new Map<string, unknown>();

  /** The values whose keys begin with this name. */
  section<Value>(name: string): KeptMap<Value> {
    return new KeptMap(this, `${name}/`);
  }
}

export class KeptMap<Value> {
  constructor(
    private readonly kept: Kept,
    private readonly prefix: string,
  ) {}

  get entries(): [key: string, value: Value][] {
    const own = [...this.kept.values].filter(([key]) => key.startsWith(this.prefix));
    return own.map(([key, value]) => [key.slice(this.prefix.length), value as Value]);
  }

  get<Known extends Value = Value>(key: string): Known | undefined {
    return this.kept.values.get(this.prefix + key) as Known | undefined;
  }

  set(key: string, value: Value): void {
    this.kept.values.set(this.prefix + key, value);
    this.kept.emit('change', this.prefix + key, value);
  }

  delete(key: string): boolean {
    const wasThere = this.kept.values.delete(this.prefix + key);
    if (wasThere) this.kept.emit('change', this.prefix + key, undefined);
    return wasThere;
  }

  clear(): void {
    for (const [key] of this.entries) this.delete(key);
  }
}
