// Every key of the Office. Its help comes from here.
import { keyLabel } from '../../protocol/key-names.ts';
import { ROOMS } from '../../protocol/runs.ts';
import { type Item, openList } from '../dialogs/list.ts';
import { openNeeds } from '../dialogs/needs.ts';
import { fieldOf, textOf } from '../field.ts';
import { bold, dim, plain } from '../surface.ts';
import { nameSpan } from './entries.ts';
import type { OfficePage } from './page.ts';

const PAGE_ROWS = 10;

interface OfficeKey {
  keys: string[];
  help: string;
  run(page: OfficePage, index: number): unknown;
}

const key = (keys: string, help: string, run: OfficeKey['run']): OfficeKey => ({ keys: keys.split(' '), help, run });
/** Of keys that come in pairs, the first goes back and the second forward. */
const way = (index: number) => (index % 2 === 0 ? -1 : 1);

export const OFFICE_KEYS: OfficeKey[] = [
  key('left right h l', 'Select a sprite', (page, index) => page.stepSelection(way(index))),
  key('1 2 3 4 5', 'Select in that room', (page, index) => page.selectIn(ROOMS[index]!)),
  key('enter', 'Go to its pane', (page) => page.visit(page.selected)),
  key('space', 'Filter the tabs by the selected sprite, or undo that', (page) =>
    page.toggleSource(page.selected?.source),
  ),
  key('f', 'Filter the tabs by member or session', openSources),
  key('shift+tab tab', 'Previous or next tab', ({ log }, index) => log.stepTab(way(index))),
  key('/', 'Search the tab', ({ log }) => log.change({ query: fieldOf(), isSearching: true })),
  key('up down k j', 'Scroll the tab', ({ log }, index) => log.scroll(way(index))),
  key('pageup pagedown', 'Scroll further', ({ log }, index) => log.scroll(way(index) * PAGE_ROWS)),
  key('G end', 'The newest in the tab', ({ log }) => log.change({})),
  key('z', 'Give the tab the whole window, or undo that', ({ log }) => Object.assign(log, { isLarge: !log.isLarge })),
  key('[ ]', 'Previous or next pipeline', (page, index) => page.stepPipeline(way(index))),
  key('r', "Open the pipeline's report", (page) => page.openPipeline()),
  key(':', 'Write a request', ({ bar }) => Object.assign(bar, { hasKeys: true })),
  key('i', 'Show what needs you', ({ view }) => openNeeds(view)),
  key('?', 'These keys', openKeys),
  key('escape q ctrl+c', 'End the search and the filter, or leave', ({ log, view }) => {
    if (log.source || textOf(log.query)) log.change({ source: undefined, query: fieldOf() });
    else view.close();
  }),
];

function openSources(page: OfficePage): void {
  const { overPage, log } = page;
  const items = [undefined, ...page.sources].map((source): Item => {
    const choose = () => {
      log.change({ source });
      overPage.close();
    };
    const left = [source ? nameSpan(source) : bold('Everyone')];
    return { id: source ?? '', left, keys: [['enter', 'show', choose]] };
  });
  openList(overPage, { title: 'Show only', cols: 44, filter: 'type a name', empty: 'Nobody has that name.', items });
}

function openKeys({ overPage }: OfficePage): void {
  const items = OFFICE_KEYS.map(({ keys, help }) => ({
    id: help,
    left: [plain(help)],
    right: [dim(' '), bold(keys.map(keyLabel).join(' '), 'accent')],
  }));
  openList(overPage, { title: 'Keys of the Office', empty: '', items });
}
