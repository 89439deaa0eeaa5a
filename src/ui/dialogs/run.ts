import type { RunInfo, StageInfo } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';
import { editorCommand, runInPane } from '../commands.ts';
import { bold, dim, plain, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { openCard } from './card.ts';
import { confirm } from './confirm.ts';
import { FormDialog } from './form.ts';
import { type Item, ListDialog } from './list.ts';

type Keys = NonNullable<Item['keys']>;

const MARKS: Record<StageInfo['state'], Span> = {
  done: bold('✓', 'good'),
  failed: bold('✗', 'bad'),
  running: bold('▸', 'busy'),
  waiting: dim('·'),
  skipped: dim('–'),
};

/** A run's stages, findings and score, with the decisions that are open on it. */
export async function openRun(view: View, id: string): Promise<void> {
  const report = await view.host.request('runs', { run: id });
  if (!('report' in report)) return;
  const items = () => {
    const run = view.state.snapshot.runs.find((each) => each.id === id) ?? report;
    const choices = choicesOn(view, run);
    const read = (document: string | undefined): Keys => {
      const program = { name: `read-${id}`, command: editorCommand(`${run.folder}/${document}`) };
      return document
        ? [['enter', 'read', () => runInPane(view, program, () => view.attempt(() => openRun(view, id)))]]
        : [];
    };
    const documentOf = (persona: string) =>
      run.stages.findLast((stage) => stage.persona === persona && stage.document)?.document;
    const facts = [report.score && `Coordination Score: ${report.score}`, ...report.notes].flatMap(
      (text) => text || [],
    );
    const rows: Omit<Item, 'id'>[] = [
      {
        left: [bold(run.status, run.status === 'halted' ? 'bad' : 'accent'), plain(` · ${run.note}`)],
        note: `${run.note}. Asked: ${run.request}`,
      },
      ...facts.map((text) => ({ left: [plain(oneLine(text))], note: text })),
      ...run.stages.map(({ persona, state, result, document }) => ({
        left: [MARKS[state], state === 'skipped' ? dim(` ${persona}`) : plain(` ${persona}`)],
        right: [bold(result ? `${result}  ` : ''), dim(document ?? state)],
        keys: read(document),
      })),
      ...run.issues.map(({ persona, severity, title }) => ({
        left: [toned(severity.toUpperCase(), 'alert'), dim(` (${persona}) `), plain(title)],
        note: title,
        keys: read(documentOf(persona)),
      })),
    ];
    return rows.map((row, index) => ({ ...row, id: String(index), keys: [...(row.keys ?? []), ...choices] }));
  };
  view.open(
    new ListDialog(view, {
      title: `Run ${id} · ${report.mode} · ${oneLine(report.request, 60)}`,
      cols: 100,
      empty: '',
      items,
    }),
  );
}

function choicesOn(view: View, { id: run, status, isChallenged, mayOverrule, task, members }: RunInfo): Keys {
  const { request } = view.host;
  const told = ({ note }: RunInfo) => `Run ${run}: ${note}.`;
  const direct = () =>
    view.open(
      new FormDialog(view, {
        title: `Let run ${run} go on`,
        verb: 'go on',
        fields: [{ name: 'message', label: 'Direction', placeholder: () => 'optional: what the stage is told' }],
        submit: async ({ message }) => told(await request('proceed', { run, message })),
      }),
    );
  const watched = members.find((name) => view.state.snapshot.members.some((member) => member.name === name));
  const watch = () => {
    view.close();
    view.goTo(watched!);
  };
  const abandon = () =>
    confirm(view, `Abandon run ${run}`, 'End it? Its documents and its task stay.', async () =>
      told(await request('abandon', { run })),
    );
  const all: [isOpen: unknown, ...Keys[number]][] = [
    [status === 'halted', 'r', isChallenged ? 'revise' : 'try again', direct],
    [mayOverrule, 'a', 'go on anyway', async () => told(await request('proceed', { run, accept: true }))],
    [task, 't', `task ${task}`, () => openCard(view, task!)],
    [watched, 'w', 'watch', watch],
    [status === 'ended', 'o', 'second opinion', async () => told(await request('second-opinion', { run }))],
    [status !== 'ended', 'd', 'abandon', abandon],
  ];
  return all.flatMap(([isOpen, ...key]) => (isOpen ? [key] : []));
}
