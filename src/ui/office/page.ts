import type { OfficeFeed, OfficeNews } from '../../protocol/office.ts';
import type { Room, RunInfo } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Typing } from '../../pty/types.ts';
import { isCancel, type Page, WHEEL_ROWS } from '../dialogs/dialog.ts';
import { ViewOverPage } from '../dialogs/over-page.ts';
import { openRun } from '../dialogs/run.ts';
import { edit, fieldOf } from '../field.ts';
import { nameOf } from '../keymap.ts';
import type { Surface } from '../scene/scene.ts';
import type { ViewState } from '../store.ts';
import type { View } from '../view.ts';
import type { Showing } from './billboard.ts';
import { CommandBar } from './command-bar.ts';
import { OFFICE_KEYS } from './keys.ts';
import { Log } from './log.ts';
import { Motion } from './motion.ts';
import { OUTSIDE_MODE, outsideRuns } from './outside-runs.ts';
import { type Person, peopleOf, sessionName } from './people.ts';
import { officeSurfaces } from './screen.ts';

const CARRIED = { message: '✉', document: '▤' };

/** One for each viewer, so that a visit to a pane loses neither the tab nor a half-written request. */
const pages = new WeakMap<View, OfficePage>();

export function openOffice(view: View): void {
  if (!pages.has(view)) pages.set(view, new OfficePage(view));
  pages.get(view)!.show();
}

export function showsOnlyOffice({ dialog }: ViewState): boolean {
  return dialog?.page instanceof OfficePage && !dialog.content;
}

/** The Office. While it is hidden it has no feed, no timer and no listener. */
export class OfficePage implements Page {
  readonly view: View;
  /** Dialogs opened through this lie on the Office, and close back to it. */
  readonly over: View;
  readonly log = new Log();
  readonly bar: CommandBar;
  readonly motion = new Motion(() => this.view.set());
  #feed: OfficeFeed | undefined;
  readonly #homes = new Map<string, Room | undefined>();
  #selected: string | undefined;
  #run: string | undefined;

  constructor(view: View) {
    this.view = view;
    this.over = new ViewOverPage(view, this);
    this.bar = new CommandBar(this.over, () => {
      this.log.change({ tab: 'Terminal', source: undefined, query: fieldOf() });
      this.#run = undefined;
    });
  }

  get people(): Person[] {
    return peopleOf(this.view.state.snapshot, this.#feed?.outside ?? [], (persona) => {
      if (!this.#homes.has(persona)) this.#homes.set(persona, this.view.host.persona(persona)?.room);
      return this.#homes.get(persona);
    });
  }

  get selected(): Person | undefined {
    const { people } = this;
    return people.find(({ name }) => name === this.#selected) ?? people[0];
  }

  /** Those whom the tabs can be filtered by, present or gone. */
  get sources(): string[] {
    const { events = [], outside = [] } = this.#feed ?? {};
    const gone = [
      ...events.map(({ member }) => oneLine(member ?? '')),
      ...outside.map(({ mark }) => sessionName(mark)),
    ];
    return [...new Set([...this.people.map(({ source }) => source), ...gone])].filter(Boolean);
  }

  /** The run that the person chose, else the latest that has not ended, else the latest. */
  get showing(): Showing {
    const runs = this.#runs;
    const run =
      runs.find(({ id }) => id === this.#run) ?? runs.findLast(({ status }) => status !== 'ended') ?? runs.at(-1);
    return { run, index: run ? runs.indexOf(run) : 0, count: runs.length };
  }

  /** The crew's own come last, so that they are shown first. */
  get #runs(): RunInfo[] {
    return [...outsideRuns(this.#feed?.outside ?? [], this.people), ...this.view.state.snapshot.runs];
  }

  show(): void {
    if (!this.#feed) this.#watch();
    this.view.open({ page: this, type: (typing) => this.#type(typing) });
  }

  surfaces(): Surface[] {
    return this.#feed ? officeSurfaces(this, this.#feed) : [];
  }

  wheel(direction: number): void {
    this.log.scroll(direction * WHEEL_ROWS);
  }

  stepSelection(step: number): void {
    const { people, selected } = this;
    this.#selected = people.at((people.findIndex(({ name }) => name === selected?.name) + step) % people.length)?.name;
  }

  selectIn(room: Room): void {
    this.#selected = this.people.find((person) => person.room === room)?.name ?? this.#selected;
  }

  /** Goes to a member's pane. An outside session has none, so the tabs show its part. */
  visit(person: Person | undefined): void {
    this.#selected = person?.name;
    if (person?.isMember) {
      this.view.close();
      this.view.goTo(person.name);
    } else this.toggleSource(person?.source);
  }

  toggleSource(source: string | undefined): void {
    this.log.change({ source: source === this.log.source ? undefined : source });
  }

  stepRun(step: number): void {
    const { index, count } = this.showing;
    this.#run = this.#runs.at((index + step) % count)?.id;
  }

  openRun(): void {
    const { run } = this.showing;
    if (run?.mode === OUTSIDE_MODE) this.toggleSource(run.id);
    else if (run) this.view.attempt(() => openRun(this.over, run.id));
    else this.view.say('There is no run yet. Press : to write a request.', 'alert');
  }

  /** Follows the crew until something else takes the window, or the viewer goes. */
  #watch(): void {
    const { host, store, signal, state } = this.view;
    this.#homes.clear();
    this.#selected = state.focus;
    const shown = new AbortController();
    this.#feed = host.watchOffice((news) => this.#hear(news), shown.signal);
    const atWork = new Map(state.snapshot.runs.map(({ id, members }) => [id, members]));
    const unsubscribe = store.subscribe((now, before) => {
      if (before.dialog?.page === this && now.dialog?.page !== this) hide();
      else if (now.snapshot !== before.snapshot) this.#handOn(now.snapshot.runs, atWork);
    });
    const hide = () => {
      unsubscribe();
      shown.abort();
      this.motion.stop();
      this.#feed = undefined;
      this.bar.hasKeys = this.log.isSearching = false;
    };
    signal.addEventListener('abort', hide, { signal: shown.signal });
  }

  #hear(news: OfficeNews): void {
    if (news?.type === 'message') this.motion.send(String(news.from), news.member, CARRIED.message);
    this.view.set();
  }

  /** Whoever last worked on a run takes its documents to those who now do. */
  #handOn(runs: RunInfo[], atWork: Map<string, string[]>): void {
    for (const { id, members } of runs.filter((run) => run.members.length > 0)) {
      const last = atWork.get(id) ?? [];
      for (const name of members)
        if (last[0] && !last.includes(name)) this.motion.send(last[0], name, CARRIED.document);
      atWork.set(id, members);
    }
  }

  #type(typing: Typing): void {
    const { log, bar, view } = this;
    const name = nameOf(typing);
    if (view.state.toast) view.set({ toast: undefined });
    if (bar.hasKeys) bar.type(typing);
    else if (log.isSearching) {
      const query = isCancel(name) ? fieldOf() : edit(log.query, typing);
      log.change({ query, isSearching: name !== 'enter' && !isCancel(name) });
    } else {
      const key = OFFICE_KEYS.find(({ keys }) => keys.includes(name));
      if (key) view.attempt(() => key.run(this, key.keys.indexOf(name)));
    }
  }
}
