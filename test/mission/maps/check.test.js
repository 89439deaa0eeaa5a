import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { largeMap } from '../../../bench/loads/maps.js';
import { CODE, PLANS, PlanSandbox, sampleMaps } from '../../support/maps.js';

const FEATURE = `${PLANS}/feature.json`;

async function errorsOf(box, file) {
  const { exitCode, stdout } = await box.run(['map', 'check', file, '--json']);
  expect(exitCode).toBe(1);
  return JSON.parse(stdout).findings.flatMap(({ severity, node, message }) =>
    severity === 'error' ? `${node}: ${message}` : [],
  );
}

test('a sound plan passes, as does each of its maps alone, with later keys and older spellings', async () => {
  const box = new PlanSandbox(({ feature }) => {
    Object.assign(feature, { layout: { 'p-net': [4, -6] }, source: { repo: 'atlas', architecture: null } });
    Object.assign(feature.parts[0].surface[0], { use: 'override', verified: false, line: '3' });
    feature.parts[2].open = [{ q: 'How slow is it?', type: 'research' }];
  });
  expect(await box.crew('map', 'check', `${PLANS}/plan.json`)).toBe('Retries: 9 nodes, 0 errors, 0 warnings\n');
  for (const layer of Object.keys(sampleMaps()))
    expect(await box.crew('map', 'check', `${PLANS}/${layer}.json`)).toContain('0 errors, 0 warnings');
});

test('a broken plan reports every fault at once, each with its node', async () => {
  const box = new PlanSandbox(({ brainstorm, architecture, feature }) => {
    const [backoff, reload] = brainstorm.themes[0].nodes;
    backoff.children[0].evidence = [];
    Object.assign(reload, { rationale: ' ', id: 't-retry' });
    brainstorm.themes[1].nodes.push({ label: 7, status: 'maybe', evidence: [{}] }, null);
    Object.assign(architecture.parts[0], { traces: [], group: 'g-none' });
    architecture.edges[0].to = 'a-none';
    Object.assign(feature.parts[0].surface[0], { name: 'pause', change: undefined });
    feature.parts[0].surface[1].file = undefined;
    feature.parts[2].where = 'src/net.js';
  });
  expect(await errorsOf(box, `${PLANS}/plan.json`)).toEqual([
    'p-player: surface[0]: pause is written to, but has no change',
    'p-player: surface[1]: net.fetchStream(url) has no file',
    'p-net: where must be a list',
    'p-player: pause is not in src/player.js',
    'a-policy: its group "g-none" is not among the groups',
    'a-policy: it has no evidence and no traces',
    'a-policy → a-none: "a-none" is not among the parts',
    'n-jitter: it has no evidence',
    't-retry: its id is used twice',
    't-retry: it is rejected, but has no reason in rationale',
    't-tell: nodes[2] must be an object',
    'themes[1].nodes[1]: it has no id',
    'themes[1].nodes[1]: status is "maybe", not one of decided, explored, rejected, open, corrected',
    'themes[1].nodes[1]: evidence[0]: it has no quote',
  ]);
  expect(await box.refused(['map', 'render', FEATURE])).toContain('p-net: where must be a list');
  expect(await box.refused(['map', 'tasks'])).toContain('n-jitter: it has no evidence');
});

test('one map of a plan is checked and drawn with what it traces to, and never over another', async () => {
  const box = new PlanSandbox(({ architecture, feature }) => {
    architecture.parts[0].open = ['How many tries?'];
    Object.assign(feature.parts[0], { status: 'exists', traces: [{ id: 'a-polcy' }] });
    feature.decisions = [{ part: 'p-gone', kind: 'decided', decided: 'Yes.' }];
  });
  expect(await box.crew('map', 'check', FEATURE)).toMatch(/p-gone: a decision.*traces to a-polcy.*gets no task/s);
  expect(await box.crew('map', 'render', FEATURE)).toMatch(/How many tries\?.*Drawing anything/s);
  expect(await box.refused(['map', 'render', FEATURE, '-o', `${PLANS}/architecture.json`])).toContain('.html');
});

test("only a map of another repository's code is spared the search for its symbols", async () => {
  const elsewhere = (repo) => (maps) => {
    maps.feature.source = { repo };
    for (const symbol of maps.feature.parts[0].surface) symbol.file = 'lib/gone.js';
  };
  const box = new PlanSandbox(elsewhere('atlas'));
  expect(await errorsOf(box, FEATURE)).toHaveLength(2);
  box.plan(elsewhere('other'));
  expect(await box.crew('map', 'check', FEATURE)).toContain('it is about other, so its symbols were not looked for');
});

test('no path in a map or a manifest leads outside the repository', async () => {
  const box = new PlanSandbox(({ feature }) => {
    feature.parts[0].surface[0].file = 'src/link.js';
    feature.parts[0].surface[1].file = 'src/../../outside.js';
    feature.parts[2].where = ['/etc/hosts', '.git/config'];
  });
  symlinkSync(box.write('../outside.js', Object.values(CODE).join('')), join(box.repo, 'src/link.js'));
  const errors = await errorsOf(box, FEATURE);
  expect(errors.filter((error) => error.endsWith("is not a path among the repository's files"))).toHaveLength(3);
  expect(errors).toContain('p-player: play cannot be found: src/link.js is not a file in the repository');

  box.write('../outside.json', JSON.stringify(sampleMaps().feature));
  box.write(`${PLANS}/plan.json`, JSON.stringify({ maps: { feature: { file: '../../../outside.json' } } }));
  expect(await box.crew('plan')).not.toContain('Player');
  expect(await box.refused(['map', 'tasks'])).toContain('is not a file in the repository');
});

test('verify corrects lines and changes no other byte', async () => {
  const box = new PlanSandbox();
  const saved = (play, fetch) =>
    Buffer.concat([
      Buffer.from('\ufeff// Caf'),
      Buffer.from([0xe9]),
      Buffer.from(
        `\n${box.read(FEATURE)}`
          .replace('Plays a stream.', 'Spielt 日本語 \\u00e9')
          .replace('"line": 3', `"line" :\t${play}`)
          .replace(/,\s*"line": 1/, fetch)
          .replaceAll('\n', '\r\n'),
      ),
    ]);
  const path = box.write('map.json', saved(40, ''));
  box.write('src/player.js', `// Call play to begin.\n\n${CODE['src/player.js']}`);
  expect(await box.crew('map', 'verify', 'map.json', '--dry-run')).toContain('would correct 2 lines');
  expect(readFileSync(path)).toEqual(saved(40, ''));
  expect(await box.crew('map', 'verify', 'map.json')).toContain('play is at src/player.js:5');
  expect(readFileSync(path)).toEqual(saved(5, ',\n          "line": 1'));
  expect(await box.crew('map', 'verify', 'map.json')).toBe('Found 2 of 2 symbols; corrected 0 lines.\n');

  box.write('src/net.js', 'export function fetchStreams() {}\n');
  expect(await box.refused(['map', 'verify', 'map.json'])).toMatch(
    /missing +p-player +net.fetchStream\(url\) is not in/,
  );
});

test('what is no map, or is past a limit, is refused with the reason', async () => {
  const box = new PlanSandbox();
  const refusal = (content) => box.refused(['map', 'check', box.write('map.json', content)]);
  expect(await refusal('{\n"parts": [}')).toContain('line 2');
  expect(await refusal('[]')).toContain('it has no parts or themes');
  expect(await refusal(JSON.stringify(largeMap(5001)))).toContain('limit of 5000 nodes');
  expect(await refusal(`{"themes":[{"nodes":[${'{"children":['.repeat(40)}${']}'.repeat(42)}`)).toContain('32 levels');
  expect(await box.refused(['map', 'render', FEATURE, '-o', FEATURE])).toContain('is the map itself');
});

test('a label stays text in Mermaid and in the terminal', async () => {
  const box = new PlanSandbox(({ feature }) => {
    feature.parts[0].label = '"]\nclick <b> %%{\x1b]0;x\x07';
  });
  await box.crew('map', 'render', FEATURE, '-o', 'map.mmd');
  expect(box.read('map.mmd').split('\n')).toEqual([
    'flowchart LR',
    '  subgraph g0["Playback"]',
    '    n0["#34;#93; click #60;b#62; #37;#37;#123;#93;0#59;x · extend"]',
    '    n1["Backoff · new"]',
    '  end',
    '  n2["Network · exists"]',
    '  n0 -.->|"asks when"| n1',
    '  n0 -->|"fetches"| n2',
    '',
  ]);
  for (const args of [['plan'], ['plan', 'p-player'], ['map', 'tasks'], ['map', 'propose']])
    expect(await box.crew(...args)).toMatch(/^[^\x1b\x07]*"\] click <b>[^\x1b\x07]*$/);
});
