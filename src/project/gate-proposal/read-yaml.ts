import { parse } from 'yaml';
import { attempt } from '../../base/attempt.ts';
import { isObject } from '../../base/json.ts';
import { isNestedOver } from '../../base/yaml.ts';
import type { Checkout } from './checkout.ts';

const MAX_DEPTH = 64;

export type Fields = Record<string, unknown>;

/** A broken file only means that there is nothing to find in it. */
export function readYaml(checkout: Checkout, path: string): Fields {
  const text = checkout.read('.', path);
  if (isNestedOver(text, MAX_DEPTH)) return {};
  return objectOf(attempt(() => parse(text, { logLevel: 'error', merge: true, uniqueKeys: false })));
}

export function objectOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}
