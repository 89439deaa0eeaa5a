// The Office. While it is hidden it has no feed, no timer and no listener.
import type { OfficeFeed, OfficeNews } from '../../protocol/office.ts';
import type { Room, RunInfo } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';
import type { Typing } from '../../pty/types.ts';
import { isCancel, type Page, WHEEL_ROWS } from '../dialogs/dialog.ts';
import { ViewOverPage } from '../dialogs/over-page.ts';
import { openPipeline } from '../dialogs/pipeline.ts';
import { edit, fieldOf } from '../field.ts';
import { keyNameOf } from '../keymap.ts';
import type { Surface } from '../scene/scene.ts';
import type { ViewState } from '../store.ts';
import type { View } from '../view.ts';
import type { ShownPipeline } from './billboard.ts';
import { CommandBar } from './command-bar.ts';
import { OFFICE_KEYS } from './keys.ts';
import { Log } from './log.ts';
import { Motion } from './motion.ts';
import { type Occupant, occupantsOf, sessionName } from './occupants.ts';
import { outsidePipelines } from './outside-pipelines.ts';
import { officeSurfaces } from './screen.ts';

const CARRIED = { message: '✉', document: '▤' };

/** One page for each viewer, so that a visit to a pane loses neither the tab nor a half-written request. */
const pages = new WeakMap<View, OfficePage>();

export function openOffice(view: View): void {
  if (!pages.has(view)) pages.set(view, new OfficePage(view));
  pages.get(view)!.show();
}

export function showsOnlyOffice({ dialog }: ViewState): boolean {
  return dialog?.page instanceof OfficePage && !dialog.content;
}

export class OfficePage implements Page {
  /** Dialogs opened through this lie on the Office, and close back to it. */
  readonly overPage: View;
  readonly log = new Log();
  readonly bar: CommandBar;
  readonly motion = new Motion(() => this.view.set());
  #feed: OfficeFeed | undefined;
  readonly #homes = new Map<string, Room | undefined>();
  #selected: string | undefined;
  #chosenPipeline: string | undefined;

  constructor(readonly view: View) {
    this.overPage = new ViewOverPage(view, this);
    this.bar = new CommandBar(this.overPage, () => {
      this.log.change({ tab: 'Terminal', source: undefined, query: fieldOf() });
      this.#chosenPipeline = undefined;
    });
  }

  get occupants(): Occupant[] {
    return occupantsOf(this.view.state.snapshot, this.#feed?.outside ?? [], (persona) => {
      if (!this.#homes.has(persona)) this.#homes.set(persona, this.view.host.persona(persona)?.room);
      return this.#homes.get(persona);
    });
  }

  get selected(): Occupant | undefined {
    const { occupants } = this;
    return occupants.find(({ name }) => name === this.#selected) ?? occupants[0];
  }

  /** The members and sessions that the tabs can be filtered by, present or gone. */
  get sources(): string[] {
    const { events = [], outside = [] } = this.#feed ?? {};
    const members = events.map(({ member }) => oneLine(member));
    const sessions = outside.map(({ mark }) => sessionName(mark));
    return [...new Set([...this.occupants.map(({ source }) => source), ...members, ...sessions])].filter(Boolean);
  }

  /** The pipeline that the person chose, else the latest that has not ended, else the latest. */
  get showing(): ShownPipeline {
    const all = this.#pipelines;
    const chosen = all.find(({ id }) => id === this.#chosenPipeline);
    const pipeline = chosen ?? all.findLast(({ status }) => status !== 'ended') ?? all.at(-1);
    return { pipeline, index: pipeline ? all.indexOf(pipeline) : 0, count: all.length };
  }

  /** The crew's own pipelines come last, because the latest is the one shown. */
  get #pipelines(): RunInfo[] {
    return [...outsidePipelines(this.#feed?.outside ?? [], this.occupants), ...this.view.state.snapshot.runs];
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
    const { occupants, selected } = this;
    const at = occupants.findIndex(({ name }) => name === selected?.name);
    this.#selected = occupants.at((at + step) % occupants.length)?.name;
  }

  selectIn(room: Room): void {
    this.#selected = this.occupants.find((occupant) => occupant.room === room)?.name ?? this.#selected;
  }

  /** Goes to a member's pane. An outside session has no pane, so the tabs are filtered by it instead. */
  visit(occupant: Occupant | undefined): void {
    this.#selected = occupant?.name;
    if (occupant?.isMember) this.view.showMember(occupant.name);
    else this.toggleSource(occupant?.source);
  }

  toggleSource(source: string | undefined): void {
    this.log.change({ source: source === this.log.source ? undefined : source });
  }

  stepPipeline(step: number): void {
    const { index, count } = this.showing;
    this.#chosenPipeline = this.#pipelines.at((index + step) % count)?.id;
  }

  openPipeline(): void {
    const { pipeline } = this.showing;
    if (!pipeline) this.view.say('There is no pipeline yet. Press : to write a request.', 'alert');
    else if (this.view.state.snapshot.runs.includes(pipeline))
      this.view.attempt(() => openPipeline(this.overPage, pipeline.id));
    // An outside session has no report.
    else this.toggleSource(pipeline.id);
  }

  /** Follows the crew until something else takes the window, or the viewer goes. */
  #watch(): void {
    const { host, store, signal, state } = this.view;
    this.#homes.clear();
    this.#selected = state.focus;
    const shown = new AbortController();
    this.#feed = host.watchOffice((news) => this.#onNews(news), shown.signal);
    const atWork = new Map(state.snapshot.runs.map(({ id, members }) => [id, members]));
    const unsubscribe = store.subscribe((now, before) => {
      if (before.dialog?.page === this && now.dialog?.page !== this) hide();
      else if (now.snapshot !== before.snapshot) this.#carryDocuments(now.snapshot.runs, atWork);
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

  #onNews(news: OfficeNews): void {
    if (news?.type === 'message') this.motion.send(String(news.from), news.member, CARRIED.message);
    this.view.set();
  }

  /** When a pipeline's stage changes, the previous member carries the documents to each new member. */
  #carryDocuments(pipelines: RunInfo[], atWork: Map<string, string[]>): void {
    for (const { id, members } of pipelines.filter((pipeline) => pipeline.members.length > 0)) {
      const last = atWork.get(id) ?? [];
      for (const name of members)
        if (last[0] && !last.includes(name)) this.motion.send(last[0], name, CARRIED.document);
      atWork.set(id, members);
    }
  }

  #type(typing: Typing): void {
    const { log, bar, view } = this;
    const name = keyNameOf(typing);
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
