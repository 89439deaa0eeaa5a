import { defineConfig } from 'vitest/config';

const PARTS = 'test/**/*.parts.test.js';
/** The client tests that CI runs, since all of them would take too long. */
const CORE_CLIENT_TESTS =
  'test/clients/{permissions,roles,sandbox-life,states,story,survival,team,trust,unattended,volume}.test.js';

/** As in the build, a Markdown file is imported as its text. */
const markdown = {
  name: 'markdown',
  transform: (text, id) => (/\.(md|bash)$/.test(id) ? `export default ${JSON.stringify(text)}` : null),
};

// Most polls run a command, which takes its time from the thing that is awaited.
const poll = { timeout: 45_000, interval: 100 };

const project = (name, include, options) => ({
  plugins: [markdown],
  // A new process for each file would load the same modules again.
  test: { name, include, testTimeout: 120_000, hookTimeout: 60_000, expect: { poll }, isolate: false, ...options },
});

export default defineConfig({
  test: {
    // Tests mostly wait on child processes, so three workers help even on two cores.
    maxWorkers: 3,
    projects: [
      project('main', ['test/**/*.test.js'], {
        exclude: [PARTS, 'test/clients/*.test.js', 'test/clients/installed/**', 'test/package/**'],
        env: { WITHOUT_PARTS: '1' },
      }),
      project('parts', [PARTS]),
      project('clients', ['test/clients/*.test.js'], { exclude: [PARTS], testTimeout: 300_000 }),
      project('clients-core', [CORE_CLIENT_TESTS], { testTimeout: 300_000 }),
      project('bench', ['bench/clients.test.js']),
      project('record', ['bench/record.test.js']),
      project('state', ['scripts/record-state.test.js'], { testTimeout: 300_000 }),
      project('picture', ['scripts/picture.test.js']),
      project('package', ['test/package/*.test.js'], { exclude: [PARTS], testTimeout: 240_000 }),
    ],
  },
});
