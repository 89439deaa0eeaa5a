import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadModes } from '../../../src/mission/modes/modes.ts';
import { readRequest, route } from '../../../src/mission/modes/route.ts';
import { seeded } from '../../support/arbitraries.js';
import { Sandbox } from '../../support/sandbox.js';

const MODES = loadModes({ root: '/nowhere' });
const modesFor = (request) => route(readRequest(request).request, MODES).map(({ name }) => name);

const PHRASES = {
  debug: [
    'bug',
    'error',
    'debug: login broken',
    'investigate the crash',
    'Fix the login',
    'security bug in the PR review',
    'add a test for this bug',
    'why is the build failing',
    'please fix the review page',
  ],
  think: ['think', 'is this worth building?', 'should we build a dashboard', 'product thinking', '이거 생각해봐요'],
  security: ['security audit', 'vulnerability', 'security review'],
  ship: ['ship', 'deploy', 'open a PR', 'create a PR', 'release'],
  'arch-review': ['architecture review', 'review the architecture', 'arch review', '아키텍처 리뷰', '설계 검토'],
  'design-review': ['design review', 'review this design', 'UX review', 'how does this look', '디자인 리뷰'],
  'qa-audit': ['qa', 'audit', '검사', 'code quality'],
  review: ['code review', 'PR review', 'review this PR', 'code quality review'],
  'browser-qa': ['browser qa localhost:3000', 'browser', 'UI test'],
  health: ['health check', 'quality score'],
  canary: [
    'canary https://myapp.com/release/error',
    'post-deploy',
    'run a canary check after deploy',
    'production check',
  ],
  'project-audit': ['full project audit', 'full scan', '전체 점검'],
  feature: [
    'Add user dashboard',
    'add a 404 error page',
    'add user authentication',
    '@buildcrew Add user dashboard, 5 iterations',
    'implement shipping labels and a preview',
  ],
};

test.each(Object.entries(PHRASES))('its phrases reach %s', (mode, phrases) => {
  expect(phrases.map((phrase) => [phrase, ...modesFor(phrase)])).toEqual(phrases.map((phrase) => [phrase, mode]));
});

test.each([
  ['add a health check endpoint', 'health'],
  ['Please implement an audit log', 'qa-audit'],
  ['build a file browser', 'browser-qa'],
])('"%s" is a question between %s and a feature', (request, mode) =>
  expect(modesFor(request)).toEqual([mode, 'feature']),
);

test.each(['implement PBKDF2 with 10 iterations', 'hash it 600,000 iterations'])('"%s" keeps its words', (request) =>
  expect(readRequest(request)).toEqual({ request, iterations: undefined }),
);

test('debug always wins, whatever the order, the case and the spacing', () => {
  const others = fc.array(fc.constantFrom(...Object.values(PHRASES).flat()), { maxLength: 4 });
  fc.assert(
    fc.property(
      others,
      others,
      fc.constantFrom('bug', 'ERROR', 'Broken'),
      fc.constantFrom(' ', ', ', '\r\n', '\u00a0'),
      (before, after, word, gap) => {
        expect(modesFor([...before, word, ...after].join(gap))).toEqual(['debug']);
      },
    ),
    seeded(300),
  );
});

test('a dry run names the stages, leaves out design where there is no interface, and starts nothing', async () => {
  const box = new Sandbox();
  const whole = [
    'planner',
    'plan-challenger',
    'designer',
    'spec-challenger',
    'developer',
    'qa-tester',
    'browser-qa',
    'reviewer',
    'coherence-auditor',
  ];
  expect(await box.json('do', 'Add user dashboard, 5 iterations', '--dry-run')).toEqual({
    mode: 'feature',
    stages: whole,
    iterations: 5,
  });
  expect((await box.json('do', 'Add a webhook endpoint', '--dry-run')).stages).toEqual(
    whole.filter((name) => !/design|spec-|browser/.test(name)),
  );
  expect(await box.json('do', 'anything', '--mode', 'Debug', '--dry-run')).toEqual({
    mode: 'debug',
    stages: ['investigator', 'qa-tester'],
    iterations: 3,
  });
  expect(await box.json('modes')).toHaveLength(13);
  expect(await box.json('runs')).toEqual([]);
});

test('a request that does not say gets a question', async () => {
  const box = new Sandbox();
  expect(await box.run(['do', 'the login page', '--dry-run'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('Which mode do you mean?'),
  });
  const terminal = box.open(['do', 'the login page', '--dry-run']);
  await terminal.shows('Its number or name');
  terminal.pty.write('2\r');
  await terminal.shows('think: thinker');
});

test("a project's mode is routed like any other, and a fault in its file is named", async () => {
  const box = new Sandbox();
  const write = (text) => box.write('.claude/crew/modes/Second Look.json', text);
  write('\ufeff{\r\n// Ours\r\n"priority": 8, "triggers": ["second look"], "stages": ["architect", "thinker"],\r\n}');
  expect(await box.json('do', 'a second look, please', '--dry-run')).toMatchObject({
    mode: 'second-look',
    stages: ['architect', 'thinker'],
  });
  expect((await box.run(['do', 'second look and review', '--dry-run'])).stderr).toMatch(
    /fits several[\s\S]*review[\s\S]*second-look/,
  );
  for (const [text, cause] of [
    ['{"stage": []}', 'Did you mean "stages"'],
    ['{"stages": ["thinker"], "folder": "../out"}', 'folder must be'],
    ['{"stages": [{"persona": "thinker", "document": "../x.md"}]}', 'stages.0.document must be'],
    ['{"stages": [', 'not valid JSON'],
  ]) {
    write(text);
    expect((await box.run(['modes'])).stderr).toMatch(new RegExp(`Second Look.json.*${cause}`));
  }
});
