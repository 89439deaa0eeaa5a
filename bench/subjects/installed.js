import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { createSandbox } from '../harness/sandbox.js';

/** Every executable of this name on the user's PATH, in order. */
export function onPath(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(Boolean)
    .map((folder) => resolve(folder, name))
    .filter(isExecutable);
}

/** A broken program stays a subject, so that the report says why it fails. */
export async function versionOf(command) {
  try {
    return (await createSandbox().run(command)).trim().split(/\s+/).at(-1);
  } catch {
    return 'unknown';
  }
}

function isExecutable(path) {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
