// A pipeline's stages, findings and score, with the decisions that are open on it.
import type { RunInfo, StageInfo } from '../../protocol/runs.ts';
import { oneLine } from '../../protocol/text.ts';
import { editorCommand, runInPane } from '../commands.ts';
import { bold, dim, plain, type Span, toned } from '../surface.ts';
import type { View } from '../view.ts';
import { openCard } from './card.ts';
import { confirm } from './confirm.ts';
import type { Choice } from './dialog.ts';
import { openForm } from './form.ts';
import { type Item, openList } from './list.ts';

const MARKS: Record<StageInfo['state'], Span> = {
  done: bold('✓', 'good'),
  failed: bold('✗', 'bad'),
  running: bold('▸', 'busy'),
  waiting: dim('·'),
  skipped: dim('–'),
};

export async function openPipeline(view: View, id: string): Promise<void> {
  const report = await view.host.request('runs', { run: id });
  if (!('report' in report)) return;
  const items = () => {
    const pipeline = view.state.snapshot.runs.find((each) => each.id === id) ?? report;
    const choices = choicesOn(view, pipeline);
    const read = (document: string | undefined): Choice[] => {
      const program = { name: `read-${id}`, command: editorCommand(`${pipeline.folder}/${document}`) };
      return document
        ? [['enter', 'read', () => runInPane(view, program, () => view.attempt(() => openPipeline(view, id)))]]
        : [];
    };
    const documentOf = (persona: string) =>
      pipeline.stages.findLast((stage) => stage.persona === persona && stage.document)?.document;
    const facts = [...(report.score ? [`Coordination Score: ${report.score}`] : []), ...report.notes.filter(Boolean)];
    const rows: Omit<Item, 'id'>[] = [
      {
        left: [bold(pipeline.status, pipeline.status === 'halted' ? 'bad' : 'accent'), plain(` · ${pipeline.note}`)],
        note: `${pipeline.note}. Asked: ${pipeline.request}`,
      },
      ...facts.map((text) => ({ left: [plain(oneLine(text))], note: text })),
      ...pipeline.stages.map(({ persona, state, result, document }) => ({
        left: [MARKS[state], state === 'skipped' ? dim(` ${persona}`) : plain(` ${persona}`)],
        right: [bold(result ? `${result}  ` : ''), dim(document ?? state)],
        keys: read(document),
      })),
      ...pipeline.issues.map(({ persona, severity, title }) => ({
        left: [toned(severity.toUpperCase(), 'alert'), dim(` (${persona}) `), plain(title)],
        note: title,
        keys: read(documentOf(persona)),
      })),
    ];
    return rows.map((row, index) => ({ ...row, id: String(index), keys: [...(row.keys ?? []), ...choices] }));
  };
  openList(view, {
    title: `Pipeline ${id} · ${report.mode} · ${oneLine(report.request, 60)}`,
    cols: 100,
    empty: '',
    items,
  });
}

function choicesOn(view: View, { id, status, isChallenged, mayOverrule, task, members }: RunInfo): Choice[] {
  const { request } = view.host;
  const describe = ({ note }: RunInfo) => `Pipeline ${id}: ${note}.`;
  const askForDirection = () =>
    openForm(view, {
      title: `Let pipeline ${id} go on`,
      verb: 'go on',
      fields: [{ name: 'message', label: 'Direction', placeholder: () => 'optional: what the stage is told' }],
      submit: async ({ message }) => describe(await request('proceed', { run: id, message })),
    });
  const watched = members.find((name) => view.state.snapshot.members.some((member) => member.name === name));
  const abandon = () =>
    confirm(view, `Abandon pipeline ${id}`, 'End it? Its documents and its task stay.', async () =>
      describe(await request('abandon', { run: id })),
    );
  const choices: Choice[] = [];
  if (status === 'halted') choices.push(['r', isChallenged ? 'revise' : 'try again', askForDirection]);
  if (mayOverrule)
    choices.push(['a', 'go on anyway', () => request('proceed', { run: id, accept: true }).then(describe)]);
  if (task) choices.push(['t', `task ${task}`, () => openCard(view, task)]);
  if (watched) choices.push(['w', 'watch', () => view.showMember(watched)]);
  if (status === 'ended')
    choices.push(['o', 'second opinion', () => request('second-opinion', { run: id }).then(describe)]);
  else choices.push(['d', 'abandon', abandon]);
  return choices;
}
