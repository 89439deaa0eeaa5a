import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../base/attempt.ts';

export const TRANSCRIPT_ENDING = '.jsonl';

export function transcriptsUnder(dir: string): string[] {
  const names = attempt(() => readdirSync(dir, { recursive: true, encoding: 'utf8' })) ?? [];
  return names.filter((name) => name.endsWith(TRANSCRIPT_ENDING)).map((name) => join(dir, name));
}
