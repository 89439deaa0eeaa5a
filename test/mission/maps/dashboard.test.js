import { test } from 'vitest';
import { PlanSandbox } from '../../support/maps.js';

const asking = ({ feature }) => {
  feature.parts[1].open = ['How many tries?'];
};

test('the plan is an outline with its open questions, and each part has its details', async () => {
  const box = new PlanSandbox(asking);
  const terminal = box.open();
  await terminal.shows('F12');
  terminal.press('F12', 'P');
  await terminal.shows('Retries: 2 open questions');
  await terminal.shows('? How many tries?');
  terminal.press('?');
  await terminal.shows('? Should it chime?');
  terminal.press(' How', 'Enter');
  await terminal.shows('Part p-backoff: Backoff [new]');
  await terminal.shows('← Player (depends: asks when)');
});

test('a question that is raised in a map reaches Needs you', async () => {
  const box = new PlanSandbox();
  await box.crew('map', 'tasks');
  await box.crew('approve', '1', '--yes');
  const terminal = box.open();
  await terminal.shows('001 Backoff');
  box.plan(asking);
  await terminal.shows('001 settle its plan');
  terminal.press('F12', 'i');
  await terminal.shows(/001 .* Backoff/);
  terminal.press('Down');
  await terminal.shows('open question on p-backoff: How many tries?');
});
