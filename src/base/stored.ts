import { CrewError } from '../protocol/errors.ts';
import { createFile, decodeText, readBounded, replaceFile } from './files.ts';

const MAX_BYTES = 64 * 1024 * 1024;

/** A zod schema. It only checks: a store keeps the value as it is, so fields that the schema lacks are not lost. */
export interface Schema<Value> {
  parse(value: unknown): Value;
}

/** Turns a value of one version into one of the next. */
type Migration = (value: never) => unknown;

export interface Format {
  /** The first takes version 1 to version 2, and so on. A format without any is at version 1. */
  migrations?: Migration[];
  /** crew can do without the content, so damaged content is ignored and a write does not wait for the disk. */
  isDisposable?: boolean;
}

/** One of crew's own JSON files: versioned, checked when read and written, and replaced atomically. */
export class Stored<Value> {
  readonly #path: string;
  readonly #schema: Schema<Value>;
  readonly #format: Format & { isFlat?: boolean };
  /** Fields beside `value` that this crew does not know. */
  #others = {};
  #value: Value;

  /** With `isFlat`, the value's fields are beside `version` in the file. Otherwise the value is under `value`. */
  constructor(path: string, schema: Schema<Value>, empty: NoInfer<Value>, format: Format & { isFlat?: boolean } = {}) {
    this.#path = path;
    this.#schema = schema;
    this.#format = format;
    this.#value = empty;
    try {
      const bytes = readBounded(path, MAX_BYTES);
      if (!bytes) return;
      const file = JSON.parse(decodeText(bytes));
      if (!isKnownVersion(file.version, format)) throw unusable(path);
      this.#value = checked(schema, migrated(format.isFlat ? file : file.value, file.version, format));
      if (!format.isFlat) this.#others = { ...file, value: undefined };
    } catch (error) {
      if (!format.isDisposable) throw error instanceof CrewError ? error : unusable(path);
    }
  }

  get value(): Value {
    return this.#value;
  }

  /** On disk when this returns. If it throws, nothing has changed. */
  save(value: Value): void {
    this.#write(replaceFile, value);
  }

  /** Like `save`, but throws EEXIST when there is a file already. */
  create(value: Value): void {
    this.#write(createFile, value);
  }

  #write(write: typeof replaceFile, value: Value): void {
    const { isFlat, isDisposable } = this.#format;
    checked(this.#schema, value);
    const file = { ...(isFlat ? value : { ...this.#others, value }), version: versionOf(this.#format) };
    write(this.#path, `${JSON.stringify(file, null, isDisposable ? 0 : 2)}\n`, { mode: 0o600, flush: !isDisposable });
    this.#value = value;
  }
}

export function unusable(path: string): CrewError {
  return new CrewError(
    `${path} is damaged, or was written by a newer crew. Upgrade crew, or move the file away.`,
    'unreachable',
  );
}

export const versionOf = ({ migrations = [] }: Format): number => migrations.length + 1;

export function isKnownVersion(version: number, format: Format): boolean {
  return Number.isInteger(version) && version >= 1 && version <= versionOf(format);
}

export function migrated(value: unknown, version: number, { migrations = [] }: Format): unknown {
  return migrations.slice(version - 1).reduce((older, migrate) => migrate(older as never), value);
}

export function checked<Value>(schema: Schema<Value>, value: unknown): Value {
  schema.parse(value);
  return value as Value;
}
