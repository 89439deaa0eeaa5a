// How a Python project is tested, in each environment that it could run in.
import type { Finder } from './component.ts';
import { environmentsOf } from './python-environments.ts';
import { readPythonProject } from './python-project.ts';

export const findPython: Finder = (place) => {
  const { repo, dir } = place;
  const project = readPythonProject(place);
  if (!project) return [];
  const fixesByDefault = ['pyproject.toml', 'ruff.toml', '.ruff.toml'].some((name) =>
    /^fix *= *true/m.test(repo.read(dir, name)),
  );
  const noBytecode = repo.ignores(dir, '__pycache__/a.pyc') ? [] : ['export PYTHONDONTWRITEBYTECODE=1'];
  return environmentsOf(place, project).map(({ prepare, setup = [], has, python, prefix, tests }) => ({
    manifest: project.manifest,
    prepare,
    setup: [...setup, ...noBytecode],
    tests: [tests ?? project.runner],
    checks: project.checks,
    run: (words) => {
      const [program = '', ...args] = words;
      if (program.endsWith('.py')) return tests ? undefined : [...prefix, python, ...words];
      if (!has(program) || (/^(tox|nox)$/.test(program) && !tests)) return undefined;
      // `python -m` also puts the current folder on the search path.
      if (program === 'unittest' || (program === 'pytest' && prefix.length === 0))
        return [...prefix, python, '-m', ...words];
      const isFixing = program === 'ruff' && args[0] !== 'format' && fixesByDefault && !args.includes('--no-fix');
      return [...prefix, ...words, ...(isFixing ? ['--no-fix'] : [])];
    },
  }));
};
