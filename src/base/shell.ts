import { cutBefore, plainText } from '../protocol/text.ts';
import type { Environment } from '../protocol/wire.ts';
import { withoutGitContext } from './git-async.ts';
import { maskSecrets } from './secrets.ts';

const KEPT_OUTPUT = 16 * 1024;
/** A process that has left the group can keep the pipes open for ever. */
const LAST_OUTPUT_MS = 200;

export interface ShellOptions {
  cwd: string;
  timeoutSeconds: number;
  /** Added to this process's environment. */
  env?: Environment;
  /** Values to mask in the report. */
  secrets?: string[];
  /** What the report calls the command. */
  label?: string;
  onOutput?(text: string): void;
}

export interface ShellResult {
  ok: boolean;
  /** The end of the command's output, and how the command ended. */
  report: string;
  /** Null when a signal or the time limit ended it. */
  exitCode: number | null;
}

/** The parts of a report, for a caller that words its own. `ending` is like "failed with exit code 2". */
type ReportParts = { ending: string; output: string };

/** Runs one of the repository's commands, without the person's rights in crew. All that it starts ends when it or crew ends. */
export function runShell(command: string, options: ShellOptions): Promise<ShellResult & ReportParts> {
  const { cwd, timeoutSeconds, env, secrets = [], onOutput } = options;
  // The watcher ends the whole group when descriptor 3 closes, which it does even if we are killed outright.
  const watcher = '(read _ <&3; kill -KILL 0) >/dev/null 2>&1 & exec 3<&-';
  const script = `${watcher}; eval "$1"`;
  const child = process.getBuiltinModule('node:child_process').spawn('/bin/sh', ['-c', script, 'sh', command], {
    cwd,
    env: {
      ...withoutGitContext(process.env),
      ...env,
      CREW_AGENT: 'crew',
      CREW_TOKEN: undefined,
      CREW_ROOT: undefined,
      CREW_TASK: undefined,
    },
    detached: true,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  let output = '';
  let isCut = false;
  let isLate = false;
  for (const stream of [child.stdout!, child.stderr!]) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      isCut ||= output.length + text.length > KEPT_OUTPUT;
      output = (output + text).slice(-KEPT_OUTPUT);
      onOutput?.(text);
    });
  }
  const endGroup = () => child.stdio[3]!.destroy();
  let timer = setTimeout(() => {
    isLate = true;
    endGroup();
  }, timeoutSeconds * 1000);
  child.on('exit', () => {
    endGroup();
    clearTimeout(timer);
    timer = setTimeout(() => child.stdio.map((stream) => stream?.destroy()), LAST_OUTPUT_MS);
  });
  return new Promise((resolve, reject) => {
    child.on('error', reject).on('close', (code, signal) => {
      clearTimeout(timer);
      const ending = isLate
        ? `was stopped after ${timeoutSeconds} s`
        : code === 0
          ? 'passed'
          : `failed with ${signal ?? `exit code ${code}`}`;
      // The cut may have gone through a secret, whose rest would not be recognised.
      const longest = Math.max(1, ...secrets.map(({ length }) => length));
      const masked = maskSecrets(plainText(output), secrets).trimEnd();
      const shown = cutBefore(masked, isCut ? Math.min(longest, KEPT_OUTPUT / 2) : 0);
      resolve({
        ok: code === 0 && !isLate,
        report: `${shown}\n\`${maskSecrets(options.label ?? command, secrets)}\` ${ending}.`.trimStart(),
        ending,
        output: shown,
        exitCode: isLate ? null : code,
      });
    });
  });
}
