import { existsSync } from 'node:fs';
import { fullTextOfNeed } from '../../attention/needs.ts';
import { watchOffice } from '../../attention/office/feed.ts';
import { attempt } from '../../base/attempt.ts';
import { installedAgents } from '../../clients/registry.ts';
import type { Call } from '../../crew/call.ts';
import { searchKb } from '../../crew/records/kb.ts';
import { loadPersona, personaNames } from '../../crew/records/personas.ts';
import { outlineOf } from '../../mission/maps/outline.ts';
import { ask } from '../../project/ask-server.ts';
import { CrewError } from '../../protocol/errors.ts';
import { plansOf } from '../../tasks/plans/plan.ts';
import { openRepository } from '../../tasks/task.ts';
import type { Host } from '../../ui/view.ts';
import type { App } from '../app.ts';
import { viewerCommands } from './commands.ts';
import type { Viewer } from './viewer.ts';

/** What a viewer's dialogs may do. They act with the environment and the folder of the command that opened it. */
export function hostFor(viewer: Viewer, call: Call<App>): Host {
  const { app, env, cwd, signal } = call;
  const neighbour = (stateDir: string) => {
    const crew = app.neighbours.find(stateDir);
    if (crew && existsSync(crew.root) && existsSync(stateDir)) return crew;
    throw new CrewError('That crew has been deleted, or its folder has gone.');
  };
  return {
    ...viewerCommands(call),
    agentClients() {
      const settings = app.settings.current;
      const isForced = ({ name }: { name: string }) => Number(name === settings.forcedClient);
      return installedAgents({ env, cwd, settings }).sort((a, b) => isForced(b) - isForced(a));
    },
    personaNames: () => personaNames(app.launcher.records),
    persona: (name) => attempt(() => loadPersona(app.launcher.records, name)),
    watchOffice: (onNews, until) => watchOffice(app, onNews, until),
    fullTextOfNeed: (id) => fullTextOfNeed(app, id),
    planOutline: () => plansOf(openRepository(app.project)).flatMap((plan) => outlineOf(plan, app.tasks.tasks)),
    searchKb: (query) => searchKb(query, app.project, app.launcher.records),
    changeSetting(path, value) {
      app.settings.change(path, value);
      app.publish();
    },
    settingsPath: app.settings.files.personal,
    type: (typing) => viewer.type(typing),
    holdInput: (work) => viewer.router.hold(work),
    beginScroll() {
      const place = viewer.scene.panes.find(({ name }) => name === viewer.view.state.focus);
      const pane = viewer.paneOf(place?.name);
      if (place && pane) viewer.scrolling.begin(pane, place.rect, false, () => viewer.scrolling.show());
    },
    pasteCopied() {
      if (app.viewers.copied) viewer.type({ type: 'paste', text: app.viewers.copied });
      else viewer.view.say('Nothing has been copied yet.', 'alert');
    },
    reachCrew: (stateDir) => ask(neighbour(stateDir), { op: 'glance', args: {} }, { mayStart: true, signal }),
    switchToCrew: (stateDir, need) => viewer.close({ farewell: '', next: { crew: neighbour(stateDir), need } }),
    leave: () => viewer.close(),
  };
}
