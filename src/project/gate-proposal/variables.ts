import { quote } from 'shlex';
import type { Variables } from './commands/shell.ts';
import type { RepoFiles } from './repo-files.ts';

/** Runtimes and frameworks read these variables, so they count even if no source file names them. */
const OF_RUNTIMES =
  /^(TZ|NODE_ENV|NODE_OPTIONS|RAILS_ENV|RACK_ENV|DJANGO_SETTINGS_MODULE|PYTHONPATH|CGO_ENABLED|GOEXPERIMENT)$/;
/** Variables that belong to CI. Outside CI, a service's address or login could lead to the person's database. */
const OF_CI =
  /^(CI|OS|PATH|HOME|LANG|CARGO.*|RUST.*|GITHUB_.*|PYTHON|.*[a-z].*)$|TOKEN|SECRET|PASS|USER|URL|URI|DSN|HOST|PORT|DATABASE|COLOR|COVERAGE|VERSION|DIR$/;
/** These switch on tests that change the machine or the sources, or that reach the network. */
const HAS_EFFECTS = /INSTALL|UPDATE|WRITE|RECORD|BLESS|LIVE|NETWORK/;

/** The assignments to put before a command: its inline ones, and the inherited ones that the project's code reads. */
export function variablesFor(repo: RepoFiles, env: Variables, inline: string[]): string[] {
  const isRead = (name: string) =>
    OF_RUNTIMES.test(name) ||
    (/^\w+$/.test(name) && !OF_CI.test(name) && !HAS_EFFECTS.test(name) && repo.readsVariable(name));
  const inherited = Object.entries(env).filter(
    ([name, value]) => /^[^$]+$/.test(value) && !inline.some((word) => word.startsWith(`${name}=`)) && isRead(name),
  );
  return [...inherited.map(([name, value]) => `${name}=${quote(value)}`), ...inline];
}
