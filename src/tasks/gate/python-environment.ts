// Keeps the commands in a worktree from installing into the person's Python environment.

import { existsSync, rmSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { findExecutable } from '../../base/executables.ts';
import { isWithin } from '../../base/inside.ts';
import { shortHash } from '../../base/paths.ts';
import { runProgram } from '../../base/run-program.ts';
import type { Checkout } from '../../project/checkouts.ts';
import { CrewError } from '../../protocol/errors.ts';
import { lastLine } from '../../protocol/text.ts';
import type { Environment } from '../../protocol/wire.ts';

/** These tools install into the active environment if there is one, and otherwise make an environment in the worktree. */
const MANAGES_ENVIRONMENT = /\b(poetry|pdm|pipenv|uv) (?!pip )/;
const PIP_INSTALL = /(^|[\s;&|(])pip[\d.]* (-\S+ )*install\b/;

/** Makes a virtual environment that also has the packages and the commands of the Python that runs this. */
const MAKE_VENV = `
import glob, os, shlex, sys, venv
from importlib.metadata import distributions
home = sys.argv[1]
venv.create(home, symlinks=True)
folders = [path for path in sys.path if path.endswith("-packages")]
# Python reads these files in the order of their names, and what is installed here must come first.
with open(glob.glob(glob.escape(home) + "/lib/*/site-packages")[0] + "/~outer.pth", "w") as file:
    file.writelines("import site; site.addsitedir(%a)\\n" % folder for folder in folders)
start = "#!/bin/sh\\n'''exec' %s \\"$0\\" \\"$@\\"\\n' '''\\n" % shlex.quote(home + "/bin/python")
for entry in [entry for each in distributions(path=folders) for entry in each.entry_points]:
    path = os.path.join(home, "bin", os.path.basename(entry.name))
    if entry.group == "console_scripts" and not os.path.lexists(path):
        module, _, function = entry.value.split("[")[0].replace(" ", "").partition(":")
        with open(path, "w") as file:
            file.write(start + "import importlib, sys\\nif __name__ == '__main__':\\n")
            file.write("    sys.exit(importlib.import_module(%a).%s())\\n" % (module, function))
        os.chmod(path, 0o755)
`;

/** The project's packages are in the main checkout's environment, whether or not the person has activated it. */
export function withMainVenv(root: string, env: Environment, commands: string[]): Environment {
  if (env.VIRTUAL_ENV || commands.some((command) => MANAGES_ENVIRONMENT.test(command))) return env;
  const venv = ['.venv', 'venv'].map((name) => join(root, name)).find((path) => existsSync(join(path, 'pyvenv.cfg')));
  return venv ? { ...env, PATH: [join(venv, 'bin'), env.PATH].join(delimiter) } : env;
}

/** The environment in which whatever these commands install goes to a virtual environment of the worktree's. */
export function withOwnVenv({ dir, gitDir }: Checkout, inherited: Environment, commands: string[]): Environment {
  const env: Environment = { ...inherited, PIP_REQUIRE_VIRTUALENV: 'true', POETRY_VIRTUALENVS_CREATE: 'true' };
  if (isAbsolute(env.UV_PROJECT_ENVIRONMENT ?? '')) env.UV_PROJECT_ENVIRONMENT = undefined;
  const isManaged = commands.some((command) => MANAGES_ENVIRONMENT.test(command));
  const installs = commands.some((command) => PIP_INSTALL.test(command));
  if (isManaged) Object.assign(env, { VIRTUAL_ENV: undefined, CONDA_PREFIX: undefined });

  const python = findExecutable('python3', env, dir);
  if (!python || isWithin(python, dir)) return env;
  const venv = join(gitDir, `crew-venv-${shortHash(python)}`);
  // A script or a Makefile may install too, so an environment of the person's is never used directly.
  const isPersons = ['pyvenv.cfg', 'conda-meta'].some((mark) => existsSync(join(python, '../..', mark)));
  if (!existsSync(venv)) {
    if (!installs && !isPersons) return env;
    makeVenv(python, venv, gitDir);
  }
  const path = env.PATH?.split(delimiter) ?? [];
  // An environment that `prepare` makes in the worktree stays earlier on PATH.
  path.splice(Math.max(0, path.indexOf(dirname(python))), 0, join(venv, 'bin'));
  const isActive = !isManaged && (installs || env.VIRTUAL_ENV || env.CONDA_PREFIX);
  return { ...env, PATH: path.join(delimiter), ...(isActive && { VIRTUAL_ENV: venv }) };
}

function makeVenv(python: string, venv: string, cwd: string): void {
  const { ok, stderr } = runProgram(python, ['-E', '-c', MAKE_VENV, venv], { cwd });
  if (ok) return;
  rmSync(venv, { recursive: true, force: true });
  throw new CrewError(
    `${python} cannot make a virtual environment for the worktree, so a command there could change yours. Use Python 3.8 or later, or deactivate that environment. ${lastLine(stderr.trim())}`,
    'failed',
  );
}
