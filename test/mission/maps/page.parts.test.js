import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { largeMap } from '../../../bench/loads/maps.js';
import { sampleMaps } from '../../support/maps.js';
import { programPath } from '../../support/programs.js';
import { Sandbox } from '../../support/sandbox.js';

const MARKUP = '</script><img src=x onerror="alert(1)">&amp;';
let browser;

beforeAll(async () => {
  browser = await chromium.launch({ executablePath: programPath('chromium') });
});
afterAll(() => browser?.close());

/** Opens a map's page offline. When the test ends, it must have asked for nothing else and logged nothing. */
async function open(map) {
  const box = new Sandbox();
  await box.crew('map', 'render', box.write('map.json', JSON.stringify(map)), '-o', 'map.html');
  const url = pathToFileURL(join(box.repo, 'map.html')).href;
  const page = await browser.newPage({ offline: true });
  const events = [];
  page.on('console', (message) => events.push(message.text()));
  page.on('pageerror', (error) => events.push(error.message));
  page.on('request', (request) => events.push(request.url()));
  onTestFinished(() => expect(events).toEqual([url]));
  await page.goto(url);
  return { page, details: () => page.locator('aside').innerText() };
}

test('selecting a node shows its details and leads to its neighbours, and markup stays text', async () => {
  const { feature } = sampleMaps();
  feature.title = feature.edges[0].label = MARKUP;
  Object.assign(feature.groups[0], { label: MARKUP, colour: `red" onclick="alert(1)` });
  Object.assign(feature.parts[0], { label: MARKUP, purpose: `Plays ${MARKUP}` });
  const { page, details } = await open(feature);
  expect(await page.title()).toBe(MARKUP);
  expect(await page.locator('img, [onclick], [onerror]').count()).toBe(0);
  expect(await details()).not.toContain('Plays');

  await page.locator('.node', { hasText: MARKUP }).click();
  await expect.poll(details).toContain(`Plays ${MARKUP}`);
  await page.getByRole('link', { name: '→ Backoff' }).click();
  await expect.poll(details).toContain('Gives the next delay.');
  await expect.poll(() => page.locator('.selected').textContent()).toContain('Backoff');
  await page.keyboard.press('Escape');
  await expect.poll(details).toContain(feature.summary);
});

test("a brainstorm's page lists its open questions, and gives the reason for a rejection", async () => {
  const { page, details } = await open(sampleMaps().brainstorm);
  expect(await details()).toContain('Should it chime?');
  await page.locator('.node', { hasText: 'Reload the page' }).click();
  await expect.poll(details).toContain('It loses the position');
});

test('among 500 nodes, a search brings one into view at a size that can be read', async () => {
  const { page, details } = await open(largeMap(500));
  expect(await page.locator('.node').count()).toBe(500);
  await page.getByRole('searchbox').fill('part 437');
  await page.keyboard.press('Enter');
  await expect.poll(details).toContain('records of kind 437');
  await expect.poll(async () => (await page.locator('.selected').boundingBox()).width).toBeGreaterThan(140);
});
