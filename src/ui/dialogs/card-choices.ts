// The decisions that a task's card offers, by what the task waits for.
import type { ReviewCard } from '../../protocol/card.ts';
import { countComments } from '../../protocol/diff.ts';
import type { MemberInfo } from '../../protocol/members.ts';
import { editorCommand, runForText, runInPane } from '../commands.ts';
import { membersOfTask } from '../task-members.ts';
import type { View } from '../view.ts';
import { togetherChoice } from './approve-together.ts';
import { confirm } from './confirm.ts';
import type { Choice } from './dialog.ts';
import { type FormField, openForm } from './form.ts';
import { closeAndGuard } from './notice.ts';
import { openSendBack } from './send-back.ts';

/** The ways back to a task's card. */
interface Returns {
  /** To the card as it was read. */
  back(): void;
  /** To the card as the task is now. */
  reopen(): void;
  /** To the card as the task is after some work. */
  reopenAfter(doing: string, work: () => Promise<string>): Promise<void>;
}

/** Each choice closes the card, or puts something in its place. */
export function choicesOn(view: View, card: ReviewCard, { back, reopen, reopenAfter }: Returns): Choice[] {
  const { id: task, path, worker, waitsFor, status, merged, seen, question, terms, comments, url } = card;
  const deciding = (work: () => unknown) => () => {
    closeAndGuard(view);
    return work();
  };
  const asking = (title: string, text: string, work: () => unknown) => () =>
    confirm(view, `${title} task ${task}`, text, work, back);
  const form = (title: string, field: Omit<FormField, 'name'>, send: (text: string) => Promise<string>) => () =>
    openForm(view, {
      title: `${title}: task ${task}`,
      verb: title.toLowerCase(),
      fields: [{ name: 'text', ...field }],
      submit: ({ text = '' }) => send(text),
      onCancel: back,
    });
  const write = (title: string) =>
    form(title, { label: 'Text' }, (message) => runForText(view, 'reply', { task, message, seen }));

  const start = () => runForText(view, 'run', { task: [task] }, `Preparing task ${task}`);
  const approval = { task: [task], yes: true, seen };
  const approveAndRun = () => runForText(view, 'approve', { ...approval, run: true }, `Preparing task ${task}`);
  const merge = () =>
    runForText(view, 'merge', { task, yes: true, seen }, `${terms.remote ? 'Pushing' : 'Merging'} task ${task}`);
  const unsent = `The worker has not had your ${countComments(comments)}. Merge anyway? The card keeps what you wrote.`;
  const mergeOrAsk = comments.length > 0 ? asking('Merge', unsent, merge) : deciding(merge);
  const sendBack: Choice = ['s', 'send back', () => openSendBack(view, card, { onCancel: back })];
  const editor = { name: `edit-${task}`, command: editorCommand(path) };
  const edit: Choice = ['e', 'edit', () => runInPane(view, editor, reopen)];
  const dropTask = () => runForText(view, 'drop', { task, yes: true });
  const drop: Choice = ['d', 'drop', asking('Drop', 'Give it up? Its branch and any edits are kept.', dropTask)];
  const revert = url
    ? 'Begin a task that reverts it by another pull request?'
    : `Revert it on ${terms.base}, ${terms.deploy ? 'deploy that, ' : ''}and reopen it?`;
  const undoTask = () => runForText(view, 'undo', { task, yes: true }, `Undoing task ${task}`);
  const undo: Choice = ['u', 'undo', asking('Undo', revert, undoTask)];
  const sync: Choice = [
    'r',
    'look again',
    deciding(() => runForText(view, 'sync', { task }, `Looking at task ${task}`)),
  ];
  const chooseClient = () => {
    const current = holderOf(view, card)?.client;
    const choices = view.host
      .agentClients()
      .filter(({ name }) => name !== current)
      .map(({ name, title }) => ({ value: name, label: title }));
    if (choices.length === 0)
      throw new Error(`No ${current ? 'other ' : ''}agent client is on PATH. crew doctor says how to install one.`);
    form('Hand over', { label: 'Client', choices }, (client) => runForText(view, 'reassign', { task, client }))();
  };
  const reassign: Choice = ['c', 'other client', chooseClient];
  const hasWorker = Boolean(membersOfTask(view.state.snapshot, card).worker);
  const watch: Choice[] = hasWorker ? [['w', 'worker', () => view.showMember(worker)]] : [];

  const open: Record<NonNullable<ReviewCard['waitsFor']>, Choice[]> = {
    approval: [
      ['a', 'approve and run', deciding(approveAndRun)],
      ...togetherChoice(view, task),
      ['p', 'approve only', deciding(() => runForText(view, 'approve', approval))],
      edit,
      drop,
    ],
    answer: question?.paths.length
      ? [
          ['a', 'allow', deciding(() => runForText(view, 'reply', { task, grant: true, seen }))],
          ['r', 'refuse', write('Refuse')],
          ...watch,
        ]
      : [['a', 'answer', write('Answer')], ...watch],
    unblocking: [['r', 'retry', deciding(() => runForText(view, 'retry', { task }))], edit, ...watch, reassign, drop],
    verdict: [
      ['p', 'pass', () => reopenAfter('Passing', () => runForText(view, 'verdict', { task, verdict: 'pass', seen }))],
      sendBack,
      reassign,
      drop,
    ],
    plan: [edit, drop],
    merge: [['a', terms.remote ? 'push' : 'merge', mergeOrAsk], sendBack, drop],
    sync: [sync, sendBack, drop],
    proof: [
      ['p', `it works on ${terms.env}`, deciding(() => runForText(view, 'prove', { task, env: terms.env ?? '' }))],
      ...(merged ? [undo] : []),
    ],
    deploy: [['r', 'deploy now', deciding(() => runForText(view, 'deploy', {}, `Deploying task ${task}`))], undo],
  };
  if (waitsFor) return open[waitsFor];
  if (merged) return [undo];
  if (status === 'review' || (status === 'building' && hasWorker)) return [...watch, reassign, edit, drop];
  if (['approved', 'building'].includes(status)) return [['r', 'run', deciding(start)], edit, drop];
  return url && status !== 'draft' ? open.sync : [edit, drop];
}

/** The member that handing the task over would replace. */
function holderOf(view: View, card: ReviewCard): MemberInfo | undefined {
  const { worker, reviewer } = membersOfTask(view.state.snapshot, card);
  if (card.status === 'review') return reviewer;
  return card.status === 'blocked' && !card.verdict ? (reviewer ?? worker) : worker;
}
