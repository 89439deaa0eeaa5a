import { quote } from 'shlex';
import type { Checkout } from './checkout.ts';
import type { Variables } from './commands/shell.ts';

/** Runtimes and frameworks read these, so the sources need not name them. */
const OF_RUNTIMES =
  /^(TZ|NODE_ENV|NODE_OPTIONS|RAILS_ENV|RACK_ENV|DJANGO_SETTINGS_MODULE|PYTHONPATH|CGO_ENABLED|GOEXPERIMENT)$/;
/** An address or a login is that of CI's own services. Here it could lead to the person's database. */
const OF_CI =
  /^(CI|OS|PATH|HOME|LANG|CARGO.*|RUST.*|GITHUB_.*|PYTHON|.*[a-z].*)$|TOKEN|SECRET|PASS|USER|URL|URI|DSN|HOST|PORT|DATABASE|COLOR|COVERAGE|VERSION|DIR$/;
/** These switch on tests that change the machine or the sources, or that reach the network. */
const HAS_EFFECTS = /INSTALL|UPDATE|WRITE|RECORD|BLESS|LIVE|NETWORK/;

/** The assignments to put before a command: its own, and those of its surroundings that the project's code reads. */
export function variablesFor(checkout: Checkout, env: Variables, inline: string[]): string[] {
  const isRead = (name: string) =>
    OF_RUNTIMES.test(name) ||
    (/^\w+$/.test(name) && !OF_CI.test(name) && !HAS_EFFECTS.test(name) && checkout.readsVariable(name));
  const inherited = Object.entries(env).filter(
    ([name, value]) => /^[^$]+$/.test(value) && !inline.some((word) => word.startsWith(`${name}=`)) && isRead(name),
  );
  return [...inherited.map(([name, value]) => `${name}=${quote(value)}`), ...inline];
}
