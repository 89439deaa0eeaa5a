// The programs of the system that tests use.
import { existsSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

/** What a fresh machine may lack, with its Debian package. Only `npm test` has to do without them. */
const PARTS = {
  bwrap: 'bubblewrap',
  chromium: 'chromium',
  'git-lfs': 'git-lfs',
  ip: 'iproute2',
  less: 'less',
  make: 'make',
  mount: 'mount',
  'nats-server': 'nats-server',
  openssl: 'openssl',
  prlimit: 'util-linux',
  ps: 'procps',
  pytest: 'python3-pytest',
  // A version manager may have a pytest that the system's python3 cannot import.
  '/usr/lib/python3/dist-packages/pytest': 'python3-pytest',
  python3: 'python3',
  setpriv: 'util-linux',
  'ssh-keygen': 'openssh-client',
  tmux: 'tmux',
  unshare: 'util-linux',
  vim: 'vim',
  // Debian's python3 cannot make a virtual environment without these.
  '/usr/share/python-wheels': 'python3-venv',
};

/** The system's own come first, because a version manager's shim does not work in a sandbox. */
const DIRS = ['/usr/bin', '/bin', '/usr/sbin', ...(process.env.PATH ?? '').split(delimiter)];

/** The path of a program. A test that needs a missing one fails here. */
export function programPath(name) {
  if (name in PARTS) refuseInMainSuite(name);
  const path = find(name);
  if (path) return path;
  throw new Error(
    `This test needs ${name}, which is not installed. Debian has it in ${PARTS[name] ?? 'its base system'}.`,
  );
}

export function requireRoot() {
  refuseInMainSuite('root');
  if (process.getuid() !== 0) throw new Error('This test acts as another user, which needs root. Run it as root.');
}

export function missingPackages() {
  return [...new Set(Object.keys(PARTS).flatMap((name) => (find(name) ? [] : PARTS[name])))];
}

function find(name) {
  return DIRS.map((dir) => resolve(dir, name)).find(existsSync);
}

/** Otherwise such a test would pass here, and fail only on someone's fresh machine. */
function refuseInMainSuite(part) {
  if (process.env.WITHOUT_PARTS) throw new Error(`A test that needs ${part} belongs in a file named *.parts.test.js.`);
}
