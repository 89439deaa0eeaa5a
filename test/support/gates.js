import { expect } from 'vitest';
import { stringify } from 'yaml';
import { proposeGates } from '../../src/project/gate-proposal/propose.ts';
import { Sandbox } from './sandbox.js';

const IGNORED = 'node_modules\ntarget\nbuild\ndist\ncoverage\n.gradle\n.bundle\n.venv\n__pycache__\n*.egg-info\n';
export const CI = '.github/workflows/ci.yml';

/** A repository of someone else's, in which `crew init` proposes a gate without trying it. */
export class ProjectSandbox extends Sandbox {
  /** A value that is no text is written as JSON or YAML. A file that begins with #! is executable. */
  constructor(files) {
    super();
    for (const [path, value] of Object.entries({ '.gitignore': IGNORED, ...files })) {
      const text = typeof value === 'string' ? value : (path.endsWith('.json') ? JSON.stringify : stringify)(value);
      this.write(path, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
    this.git('add', '--all');
    // With no reflog, the commit counts as made elsewhere.
    this.git('-c', 'core.logAllRefUpdates=false', 'commit', '--quiet', '--message', 'Begin');
  }

  /** What `crew init` writes. */
  async gate() {
    expect(await this.crew('init', '--only', 'config')).toContain('not tried');
    const { prepare, verify } = JSON.parse(this.read('.claude/crew.config.json'));
    return { prepare, verify };
  }

  get proposals() {
    return proposeGates(this.repo, this.env);
  }
}

/** A workflow for pull requests. Each job is its fields or its steps, and each step is its fields or its command. */
export function workflow(jobs, fields) {
  const jobOf = (job) => {
    const { steps = [], ...rest } = Array.isArray(job) ? { steps: job } : job;
    return {
      'runs-on': 'ubuntu-latest',
      ...rest,
      steps: steps.map((run) => (typeof run === 'string' ? { run } : run)),
    };
  };
  return {
    on: ['pull_request'],
    ...fields,
    jobs: Object.fromEntries(Object.entries(jobs).map(([name, job]) => [name, jobOf(job)])),
  };
}

/** The files of an npm project with these scripts. */
export function npm(scripts, fields) {
  const devDependencies = { jest: '1', vitest: '1', eslint: '1', prettier: '1', typescript: '1' };
  return { 'package.json': { scripts, devDependencies, ...fields }, 'package-lock.json': '{}' };
}

export const GO = { 'go.mod': 'module atlas\n', 'a_test.go': 'package atlas\n' };
export const CARGO = {
  'Cargo.toml': '[package]\nname = "atlas"\n',
  'Cargo.lock': '',
  'src/lib.rs': '#[test]\nfn a() {}\n',
};
export const PYTEST = { 'tests/test_a.py': 'def test_a():\n    assert True\n' };
