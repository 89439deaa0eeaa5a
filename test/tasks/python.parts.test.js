import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect, test, vi } from 'vitest';
import { programPath } from '../support/programs.js';
import { TaskSandbox } from '../support/tasks.js';

vi.setConfig({ testTimeout: 90_000 });

const MODULE = 'src/calc/__init__.py';
const FILES = {
  [MODULE]: 'from ._version import version\ndef add(a, b):\n    return a + b\n',
  'tests/test_add.py': 'import calc\ndef test_add():\n    assert calc.add(2, 2) == 4\n',
  'pyproject.toml': '[project]\nname = "calc"\n[tool.pytest.ini_options]\n',
  '.gitignore': '.venv\n__pycache__\n_version.py\n',
};
/** The ways in which build backends make an editable install (PEP 660). */
const INSTALLS = {
  'a path': (box, site) => box.write(`${site}/calc.pth`, `${box.repo}/src\n`),
  'an import hook'(box, site) {
    const finder = `import sys, importlib.util as u
class Finder:
    @staticmethod
    def find_spec(name, path=None, target=None):
        return u.spec_from_file_location(name, '${box.repo}/${MODULE}') if name == 'calc' else None
sys.meta_path.append(Finder)\n`;
    box.write(`${site}/calc_finder.py`, finder);
    box.write(`${site}/calc.pth`, 'import calc_finder\n');
  },
  'a link': (box, site) => symlinkSync(join(box.repo, 'src/calc'), join(box.repo, site, 'calc')),
};

function project(install, verify = 'python -m pytest -q') {
  programPath('pytest');
  const box = new TaskSandbox({ verify }, FILES);
  execaSync(programPath('python3'), ['-m', 'venv', '--without-pip', '--system-site-packages', join(box.repo, '.venv')]);
  box.write('src/calc/_version.py', 'version = "1"\n');
  INSTALLS[install](box, `.venv/lib/${readdirSync(join(box.repo, '.venv/lib'))[0]}/site-packages`);
  return box;
}

test.each(Object.keys(INSTALLS))('with an editable install by %s, only good code passes', async (install) => {
  const box = project(install);
  Object.assign(box.env, { VIRTUAL_ENV: `${box.repo}/.venv`, PATH: `${box.repo}/.venv/bin:${box.bin}` });
  const task = await box.started({ files: ['src/'] });
  box.edit({ [MODULE]: FILES[MODULE].replace('a + b', 'a - b') }, task.dir);
  expect(await box.refused(['done', '1'])).toContain('assert 0 == 4');
  rmSync(join(task.dir, 'src'), { recursive: true });
  expect(await box.refused(['done', '1'])).toContain("No module named 'calc'");
  await box.pass(task, { [MODULE]: FILES[MODULE].replace('a + b', 'b + a') });
  expect(await box.json('close', '1', '--yes')).toMatchObject({ merged: true });
});

test.each([['python -m pytest -q'], ['PYTHONPATH=. python -m pytest -q']])(
  '`%s` uses an environment that is not active, and still the own code',
  async (verify) => {
    const box = project('a path', verify);
    box.edit({ [MODULE]: FILES[MODULE].replace('a + b', 'a - b') }, (await box.started({ files: ['src/'] })).dir);
    expect(await box.refused(['done', '1'])).toContain('assert 0 == 4');
  },
);

test("the person's own sitecustomize still runs", async () => {
  const box = project('a path', 'python -c "import sitecustomize; print(sitecustomize.mine)"');
  box.write('../home/python/sitecustomize.py', 'mine = "it ran"\n');
  box.env.PYTHONPATH = join(box.home, 'python');
  await box.reviewed();
  expect((await box.json('card', '1')).gate.output).toContain('it ran');
});

/** A build backend that needs no network. Its editable install is a path, as PEP 660 allows. */
const BACKEND = `import os, zipfile
def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    name = 'calc-1-py3-none-any.whl'
    with zipfile.ZipFile(os.path.join(wheel_directory, name), 'w') as wheel:
        wheel.writestr('calc.pth', os.path.abspath('src') + '\\n')
        wheel.writestr('calc-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: calc\\nVersion: 1\\n')
        wheel.writestr('calc-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n')
        wheel.writestr('calc-1.dist-info/RECORD', '')
    return name
`;
const PIP = 'pip install --quiet --no-index --no-build-isolation -e .';

test.each([
  { prepare: PIP, isActive: true },
  { prepare: 'sh install.sh', isActive: true },
  { prepare: `python -m ${PIP}`, isActive: false },
])("`$prepare` leaves the person's environment alone; active: $isActive", async ({ prepare, isActive }) => {
  const verify = `python -c "import calc, theirs, importlib.metadata as m; print(m.distribution('calc').locate_file('calc.pth').read_text())"`;
  const box = new TaskSandbox(
    { prepare: [prepare], verify },
    {
      [MODULE]: '',
      'backend.py': BACKEND,
      'install.sh': PIP,
      'pyproject.toml': '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
      '.gitignore': FILES['.gitignore'],
    },
  );
  const venv = join(box.repo, '.venv');
  execaSync(programPath('python3'), ['-m', 'venv', '--without-pip', '--system-site-packages', venv]);
  execaSync(`${venv}/bin/python`, ['-m', ...PIP.split(' ')], { cwd: box.repo, env: box.env, extendEnv: false });
  const site = `.venv/lib/${readdirSync(join(venv, 'lib'))[0]}/site-packages`;
  box.write(`${site}/theirs.py`, '');
  if (isActive) Object.assign(box.env, { VIRTUAL_ENV: venv, PATH: `${venv}/bin:${box.bin}` });

  const { dir } = await box.reviewed();
  expect((await box.json('card', '1')).gate.output).toContain(`${dir}/src`);
  expect(box.read(`${site}/calc.pth`)).toBe(`${box.repo}/src\n`);
});

test('pip that a script hides may not install into a Python with no environment', async () => {
  const box = new TaskSandbox({ verify: 'sh install.sh' }, { 'install.sh': `python3 -m ${PIP}` }).link('python3');
  box.edit({ 'src/a.txt': 'two\n' }, (await box.started()).dir);
  expect(await box.refused(['done', '1'])).toContain('Put the pip install in prepare itself');
});
