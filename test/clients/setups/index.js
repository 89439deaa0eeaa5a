import { claude } from './claude.js';
import { codex } from './codex.js';
import { gemini } from './gemini.js';
import { opencode } from './opencode.js';
import { pi } from './pi.js';

/**
 * Every scenario runs for each of these that has what the scenario is about. A set-up has:
 *
 * - `executable`, under installed/node_modules, and the `env` and `files` (from its home) that point it at the mock.
 * - `bare`, the arguments that start it on a prompt without crew. It also makes those choices of crew's that shorten a
 *   request, so that they hide nothing that crew adds.
 * - `isTurn`, which reads the body of a request, a `model` name that it accepts, and `effortOf` if it takes an effort.
 * - The `provider` whose limits it meets, and the variables of a `subscription` if those need one.
 * - A `dialect`, if its protocol has more than the mock knows.
 * - `texts` that its dialogs show, the `question` that crew reports for a command, and the `trustKeys` that trust a
 *   folder, if it asks.
 * - `tools`: the calls that `run` a command, `ask` to run one, `read` and `write` a file, use one of `crew`'s tools,
 *   and start a `subagent`, if it has any.
 * - Its habits: the person's `submitKey`, `leaveShellKey` and `interruptKeys` where
 *   they are unusual, `takesMailByPlugin`, `reportsStatus` (OSC 7501), `onEscape` (what Esc
 *   puts back in the box: the `prompt` or the `queue`), `refusesTrustAsRoot`, `cannotAskForHook`, `denying`, `waitsOutLimits`,
 *   the key that `stopsAtQuota` in its dialog, `lacksMidTurnMail`, and the text that it `takesByFile`.
 */
export const CLIENTS = [claude, codex, gemini, opencode, pi];
