import { parse } from 'yaml';
import { attempt } from '../../base/attempt.ts';
import { isObject } from '../../base/json.ts';
import { isNestedOver } from '../../base/yaml.ts';
import type { RepoFiles } from './repo-files.ts';

const MAX_DEPTH = 64;

export type Fields = Record<string, unknown>;

/** A file that cannot be parsed counts as empty. */
export function readYaml(repo: RepoFiles, path: string): Fields {
  const text = repo.read('.', path);
  if (isNestedOver(text, MAX_DEPTH)) return {};
  return objectOf(attempt(() => parse(text, { logLevel: 'error', merge: true, uniqueKeys: false })));
}

export function objectOf(value: unknown): Fields {
  return isObject(value) ? value : {};
}
