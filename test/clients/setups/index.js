import { claude } from './claude.js';
import { codex } from './codex.js';

/**
 * Every scenario runs for each of these. A set-up has:
 *
 * - `executable`, under installed/node_modules, and the `env` and `files` (from its home) that point it at the mock.
 * - `isTurn` and `effortOf`, which read the body of a request, and a `model` name that it accepts.
 * - `texts` that its dialogs show, and the `trustKeys` that trust a folder.
 * - `tools`: the calls that run a command, ask to run one, and write a file.
 * - Its habits: what a pasted `tab` becomes, `escRestoresPrompt`, `refusesTrustAsRoot`, `sandboxesCrew`,
 *   `lacksFailureHook`.
 */
export const CLIENTS = [claude, codex];
