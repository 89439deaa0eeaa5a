import { readFileSync } from 'node:fs';
import { split } from 'shlex';
import { expect, test } from 'vitest';
import { checkRequired, parseCommand } from '../support/commands.js';

test('the page on migrating names only commands and flags that exist', () => {
  const page = readFileSync(new URL('../../docs/migrating.md', import.meta.url), 'utf8');
  const commands = [...page.matchAll(/`crew (?!X`|--version`)([^`]+)`/g)].map(([, command]) => command);
  expect(commands.length).toBeGreaterThan(50);
  for (const command of commands) expect(() => checkRequired(parseCommand(split(command))), command).not.toThrow();
});
