import { isObject } from '../base/json.ts';

/** Layers of settings as one. A later value wins, objects are merged key by key, and lists are joined. */
export function mergeSettings<Settings extends object>(...layers: Settings[]): Settings {
  return layers.reduce(merge, {}) as Settings;
}

function merge(lower: unknown, higher: unknown): unknown {
  if (Array.isArray(lower) && Array.isArray(higher)) return [...lower, ...higher];
  if (!isObject(lower) || !isObject(higher)) return higher ?? lower;
  const keys = Object.keys({ ...lower, ...higher });
  return Object.fromEntries(keys.map((key) => [key, merge(lower[key], higher[key])]));
}
