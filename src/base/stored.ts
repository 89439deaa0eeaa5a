import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod/mini';
import { CrewError } from '../protocol/errors.ts';
import { decodeText, readBounded } from './files.ts';

const MAX_BYTES = 64 * 1024 * 1024;

/** One of crew's own JSON files: versioned, checked when read, and replaced atomically. */
export class Stored<Value> {
  readonly #path: string;
  readonly #version: number;
  #value: Value;

  constructor(
    path: string,
    version: number,
    schema: z.ZodMiniType<Value>,
    empty: Value,
    { isDisposable = false } = {},
  ) {
    this.#path = path;
    this.#version = version;
    this.#value = empty;
    try {
      const bytes = readBounded(path, MAX_BYTES);
      const fileSchema = z.object({ version: z.literal(version), value: schema });
      if (bytes) this.#value = (fileSchema.parse(JSON.parse(decodeText(bytes))) as { value: Value }).value;
    } catch (error) {
      if (isDisposable) return;
      if (error instanceof CrewError) throw error;
      throw new CrewError(
        `${path} is damaged, or was written by a newer crew. Upgrade crew, or move the file away.`,
        'unreachable',
      );
    }
  }

  get value(): Value {
    return this.#value;
  }

  /** On disk when this returns. If it throws, nothing has changed. */
  save(value: Value): void {
    writeFileAtomic.sync(this.#path, `${JSON.stringify({ version: this.#version, value }, null, 2)}\n`, {
      mode: 0o600,
    });
    this.#value = value;
  }
}
