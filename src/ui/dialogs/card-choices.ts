import type { ReviewCard } from '../../protocol/card.ts';
import { countComments } from '../../protocol/diff.ts';
import type { MemberInfo } from '../../protocol/members.ts';
import { decide, editorCommand, runInPane } from '../commands.ts';
import { staffOf } from '../task-staff.ts';
import type { View } from '../view.ts';
import { confirm } from './confirm.ts';
import { FormDialog, type FormField } from './form.ts';
import { closeByDecision } from './notice.ts';
import { openSendBack } from './send-back.ts';

export type Choice = [key: string, does: string, run: () => unknown];

/** The ways back to a task's card. */
export interface Returns {
  /** To the card as it was read. */
  back(): void;
  /** To the card as the task is now. */
  reopen(): void;
  /** To the card that follows from some work. */
  reopenAfter(doing: string, work: () => Promise<string>): Promise<void>;
}

/** The decisions that are open on a task. Each closes the card, or puts something in its place. */
export function choicesOn(view: View, card: ReviewCard, { back, reopen, reopenAfter }: Returns): Choice[] {
  const { id, path, worker, waitsFor, status, merged, seen, question, terms, comments, url } = card;
  const task = id;
  const deciding = (work: () => unknown) => () => {
    closeByDecision(view);
    return work();
  };
  const asking = (title: string, text: string, work: () => unknown) => () =>
    confirm(view, `${title} task ${id}`, text, work, back);
  const form = (title: string, field: Omit<FormField, 'name'>, send: (text: string) => Promise<string>) => () => {
    const submit = ({ text = '' }) => send(text);
    view.open(
      new FormDialog(view, {
        title: `${title}: task ${id}`,
        verb: title.toLowerCase(),
        fields: [{ name: 'text', ...field }],
        submit,
        onCancel: back,
      }),
    );
  };
  const write = (title: string) =>
    form(title, { label: 'Text' }, (message) => decide(view, 'reply', { task, message, seen }));

  const start = () => decide(view, 'run', { task: [id] }, `Preparing task ${id}`);
  const approve = () => decide(view, 'approve', { task, yes: true, seen });
  const merge = () =>
    decide(view, 'merge', { task, yes: true, seen }, `${terms.remote ? 'Pushing' : 'Merging'} task ${id}`);
  const unsent = `The worker has not had your ${countComments(comments)}. Accept anyway? The card keeps what you wrote.`;
  const accept: Choice = [
    'a',
    terms.remote ? 'accept and push' : 'accept and merge',
    comments.length > 0 ? asking('Merge', unsent, merge) : deciding(merge),
  ];
  const sendBack: Choice = ['s', 'send back', () => openSendBack(view, card, { onCancel: back })];
  const edit: Choice = [
    'e',
    'edit',
    () => runInPane(view, { name: `edit-${id}`, command: editorCommand(path) }, reopen),
  ];
  const drop: Choice = [
    'd',
    'drop',
    asking('Drop', 'Give it up? Its branch and any edits are kept.', () => decide(view, 'drop', { task, yes: true })),
  ];
  const revert = url
    ? 'Begin a task that reverts it by another pull request?'
    : `Revert it on ${terms.base}, ${terms.deploy ? 'deploy that, ' : ''}and reopen it?`;
  const undo: Choice = [
    'u',
    'undo',
    asking('Undo', revert, () => decide(view, 'undo', { task, yes: true }, `Undoing task ${id}`)),
  ];
  const sync: Choice = ['r', 'look again', deciding(() => decide(view, 'sync', { task }, `Looking at task ${id}`))];
  const reassign: Choice = [
    'c',
    'other client',
    () => {
      const current = holderOf(view, card)?.client;
      const choices = view.host
        .clients()
        .filter(({ name }) => name !== 'shell' && name !== current)
        .map(({ name, title }) => ({ value: name, label: title }));
      if (choices.length === 0)
        throw new Error(`No ${current ? 'other ' : ''}agent client is on PATH. crew doctor says how to install one.`);
      form('Hand over', { label: 'Client', choices }, (client) => decide(view, 'reassign', { task, client }))();
    },
  ];
  const hasWorker = Boolean(staffOf(view.state.snapshot, card).worker);
  const showWorker = () => {
    view.close();
    view.goTo(worker);
  };
  const watch: Choice[] = hasWorker ? [['w', 'worker', showWorker]] : [];

  const open: Record<NonNullable<ReviewCard['waitsFor']>, Choice[]> = {
    approval: [
      ['a', 'approve and run', deciding(() => approve().then(start))],
      ['p', 'approve only', deciding(approve)],
      edit,
      drop,
    ],
    answer: question?.paths.length
      ? [
          ['a', 'allow', deciding(() => decide(view, 'reply', { task, grant: true, seen }))],
          ['r', 'refuse', write('Refuse')],
          ...watch,
        ]
      : [['a', 'answer', write('Answer')], ...watch],
    unblocking: [['r', 'retry', deciding(() => decide(view, 'retry', { task }))], edit, ...watch, reassign, drop],
    verdict: [
      ['p', 'pass', () => reopenAfter('Passing', () => decide(view, 'verdict', { task, verdict: 'pass', seen }))],
      sendBack,
      reassign,
      drop,
    ],
    plan: [edit, drop],
    merge: [accept, sendBack, drop],
    sync: [sync, sendBack, drop],
    proof: [
      ['p', `it works on ${terms.env}`, deciding(() => decide(view, 'prove', { task, env: terms.env ?? '' }))],
      ...(merged ? [undo] : []),
    ],
    deploy: [['r', 'deploy now', deciding(() => decide(view, 'deploy', {}, `Deploying task ${id}`))], undo],
  };
  if (waitsFor) return open[waitsFor];
  if (merged) return [undo];
  if (status === 'review' || (status === 'building' && hasWorker)) return [...watch, reassign, edit, drop];
  if (['approved', 'building'].includes(status)) return [['r', 'run', deciding(start)], edit, drop];
  return url && status !== 'draft' ? open.sync : [edit, drop];
}

/** The member that handing the task over would replace. */
function holderOf(view: View, card: ReviewCard): MemberInfo | undefined {
  const { worker, reviewer } = staffOf(view.state.snapshot, card);
  if (card.status === 'review') return reviewer;
  return card.status === 'blocked' && !card.verdict ? (reviewer ?? worker) : worker;
}
