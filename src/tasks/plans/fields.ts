// Reads the fields of a map's JSON. A wrong value is noted and read as an empty one, so that one fault hides no other.
import { posix } from 'node:path';
import { isObject } from '../../base/json.ts';
import { oneLine, plainText } from '../../protocol/text.ts';
import type { Finding } from './map.ts';

/** One object of the JSON. */
export class Fields {
  readonly #value: Record<string, unknown>;

  constructor(
    value: unknown,
    private readonly findings: Finding[],
    readonly at: (string | number)[] = [],
    private node = '',
    private prefix = '',
  ) {
    this.#value = isObject(value) ? value : {};
  }

  /** From here on, findings are about this node rather than the one that holds it. */
  name(node: string): void {
    this.node = node || this.at.join('.').replace(/\.(\d+)/g, '[$1]');
    this.prefix = '';
  }

  fault(message: string, severity: Finding['severity'] = 'error'): void {
    this.findings.push({ severity, node: this.node, message: this.prefix + message });
  }

  raw(key: string): unknown {
    return this.#value[key] ?? undefined;
  }

  /** If `missing` is given, the key is required, and `missing` is the fault to report without it. */
  text(key: string, missing?: string | false): string {
    const value = this.raw(key) ?? '';
    const text = isText(value) ? plainText(String(value)).trim() : undefined;
    if (text === undefined) this.fault(`${key} must be text`);
    else if (!text && missing) this.fault(missing);
    return text ?? '';
  }

  line(key: string, missing?: string | false): string {
    return oneLine(this.text(key, missing));
  }

  choice(key: string, choices: readonly string[]): string {
    const value = this.line(key, `${key} is missing; it is one of ${choices.join(', ')}`).toLowerCase();
    if (value && !choices.includes(value)) this.fault(`${key} is "${value}", not one of ${choices.join(', ')}`);
    return value;
  }

  list(key: string, missing?: string | false): unknown[] {
    const value = this.raw(key) ?? [];
    if (!Array.isArray(value)) this.fault(`${key} must be a list`);
    else if (value.length === 0 && missing) this.fault(missing);
    return Array.isArray(value) ? value : [];
  }

  texts(key: string, missing?: string | false): string[] {
    const items = this.list(key, missing);
    if (!items.every(isText)) this.fault(`${key} must hold only text`);
    return items.filter(isText).flatMap((item) => plainText(String(item)).trim() || []);
  }

  object(key: string): Fields {
    return new Fields(this.raw(key), this.findings, [...this.at, key], this.node, `${this.prefix}${key}: `);
  }

  objects(key: string, missing?: string | false): Fields[] {
    return this.list(key, missing).flatMap((item, index) => {
      if (isObject(item))
        return new Fields(item, this.findings, [...this.at, key, index], this.node, `${key}[${index}]: `);
      this.fault(`${key}[${index}] must be an object`);
      return [];
    });
  }

  /** A path from the top of the repository. A path that leads outside is a fault, and is read as empty. */
  path(text: string): string {
    const path = text && posix.normalize(text.replaceAll('\\', '/'));
    if (!/^(\/|~\/|[a-z]:|\.\.(\/|$)|\.git(\/|$)|\.\/?$)|\n/i.test(path)) return path;
    this.fault(`"${oneLine(text, 200)}" is not a path among the repository's files`);
    return '';
  }
}

const isText = (value: unknown) => typeof value === 'string' || typeof value === 'number';
