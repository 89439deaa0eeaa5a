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
  ['add a health check', 'health'],
  ['Please implement a security audit', 'security'],
  ['build a file browser', 'browser-qa'],
])('"%s" is a question between %s and a feature', (request, mode) =>
  expect(modesFor(request)).toEqual([mode, 'feature']),
);

/** By the modes that they reach, where '' means that crew asks. */
const NATURAL = {
  refactor: [
    'refactor',
    'Refactor the parser to support streaming',
    'refactor the error handling',
    'please refactor the release pipeline',
    'rename getUser to fetchUser',
    'rename the security module',
    'rename ship to publish',
    'rename review.ts',
    'in src/deploy/run.ts, rename the error',
    'remove the deploy script',
    'remove the deploy script and release notes',
    'Remove the broken link',
    'remove debug logging',
    'remove release',
    'delete scripts/deploy.sh',
    'could you delete the canary flag?',
    'the deploy script is unused, remove it',
    'I think we should rename the audit table',
    'move the health endpoint to its own file',
    'clean up the PR template',
    'extract the browser detection into a helper',
    'simplify the build',
    'get rid of the deploy script',
  ],
  upgrade: [
    'upgrade',
    'upgrade react to 19',
    'Upgrade the security headers package',
    'upgrade the browser driver',
    'bump vitest to 4.1',
    'update our dependencies',
    'update eslint to the latest version',
    'we need to upgrade Node',
  ],
  tests: [
    'write tests',
    'write tests for the deploy script',
    'Write some more unit tests for error handling',
    'write a test that covers the release',
    'add tests for the security module',
    'add missing integration tests',
    'add test cases for parseURL',
    'cover the parser with tests',
    'improve the test coverage',
    'we need tests for the deploy script',
  ],
  feature: [
    'add a health check endpoint',
    'Please implement an audit log',
    'add error logging',
    'add error retries to the client',
    'add a check for broken links',
    'add a deploy button',
    'add a test button',
    'add a link to the release',
    'add a --debug flag',
    'add login with tests',
    'add login and write tests',
    'add an upgrade banner',
    'create release.yml',
    'make the parser throw an error on empty input',
    'make the deploy script faster',
    'build a review queue',
    'create a release checklist',
    'create a PR template',
    'new feature: dark mode',
    'the page should support dark mode',
    'users need to create an account',
    '로그인 추가해줘',
  ],
  debug: [
    'the deploy script is broken',
    'fix the release workflow',
    'fix deploy.sh',
    'the login throws an error',
    'the app crashes in the browser',
    'there is a bug in the rename dialog',
    'bug fix: the menu closes twice',
    'broken link on the home page',
    'the tests are failing',
    'build is broken',
    "login doesn't work",
    'why does the deploy fail?',
  ],
  ship: [
    'ship it',
    'deploy to production',
    'release version 2.1',
    'cut a release',
    'make a release',
    'prepare the next release',
    "let's ship this",
    'we are ready to release',
    'can you open a pull request?',
    'deploy the bug fix',
  ],
  review: [
    'review the deploy script',
    'review the release',
    'review my changes',
    'review the error handling',
    'review src/security.ts',
    'do a code review',
    'I need a review of this branch',
    'review the code and fix what you find',
  ],
  security: [
    'run a security audit',
    'check the security of the login',
    'audit for vulnerabilities',
    'a security review, please',
  ],
  'browser-qa': ['test the checkout in a browser', 'run browser QA on http://localhost:3000'],
  health: ['run a health check', 'check the health of the code'],
  think: ['what do you think about plugins?', 'should we remove the deploy script?'],
  'feature refactor': ['remove the old menu and add a sidebar'],
  'ship feature': ['add login and open a PR'],
  'debug feature': ['add an error', 'Add a dashboard. It should show errors.'],
  'debug refactor': ['remove the deploy script, it is broken'],
  '': [
    'update the deploy script',
    'update the release notes',
    'document the release process',
    'speed up the deploy',
    'disable the browser cache',
    'run the deploy script',
    'the deploy is slow',
    'the build takes ten minutes',
    'release notes have a typo',
    'deploy script cleanup',
    'security headers are missing',
    'the error message is unclear',
    'the upgrade button looks odd',
    'what does `deploy` do?',
    'look at deploy.sh',
    'change "ship" to "send"',
    "don't deploy",
    'sign releases',
    'log errors to a file',
    'users want a way to review their orders',
    'the script should deploy twice',
    'as a user I want to upgrade my plan',
    'release/1.2 is behind main',
  ],
};

test.each(Object.entries(NATURAL))('a word counts only where it asks for the work: "%s"', (modes, requests) => {
  const reached = requests.map((request) => `${request}: ${modesFor(request).join(' ')}`);
  expect(reached).toEqual(requests.map((request) => `${request}: ${modes}`));
});

test('no words choose the short mode', () => {
  for (const request of ['quick', 'a quick change', 'quick: fix a typo', 'make a tiny change to the title'])
    expect(modesFor(request)).not.toContain('quick');
});

test.each(['implement PBKDF2 with 10 iterations', 'hash it 600,000 iterations'])('"%s" keeps its words', (request) =>
  expect(readRequest(request)).toEqual({ request, iterations: undefined }),
);

test('a fault that is reported wins, whatever the order, the case and the spacing', () => {
  // After an order such as "add a page", crew asks instead.
  const phrases = Object.values(PHRASES)
    .flat()
    .filter((phrase) => !/\b(add|create|implement)\b/i.test(phrase));
  const others = fc.array(fc.constantFrom(...phrases), { maxLength: 4 });
  fc.assert(
    fc.property(
      others,
      others,
      fc.constantFrom('bug', 'ERROR', 'Broken'),
      fc.constantFrom('. ', ', ', '\r\n', ';\u00a0', ' and '),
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
  expect(await box.json('modes')).toHaveLength(17);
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
