import { hasTerminal } from '../../base/stdio.ts';
import { ask, type Question } from '../../project/ask-server.ts';
import type { Project } from '../../project/project.ts';
import { refuseFirstRelease } from '../../project/restart-server.ts';
import type { Words } from '../../protocol/command.ts';
import { CrewError, messageOf } from '../../protocol/errors.ts';
import type { Arrival, ViewEnd } from '../../protocol/wire.ts';
import { LentTerminal } from './lent-terminal.ts';

interface Target {
  project: Project;
  question: Question;
}

/** Shows a view, and then the dashboard of each crew that the person switches to. */
export async function runView(project: Project, question: Question, mayStart: boolean): Promise<Words | undefined> {
  requireTerminal(question.op);
  const terminal = new LentTerminal();
  const show = async (target: Target, arrival?: Arrival) => {
    refuseFirstRelease(target.project);
    const request = { ...target.question, terminal: { ...terminal.offer(), arrival } };
    const options = { mayStart: mayStart || Boolean(arrival), onFrame: terminal.onFrame, isRepeatable: true };
    return (await ask<ViewEnd>(target.project, request, options))?.result;
  };
  try {
    let here: Target = { project, question };
    let parting = await show(here);
    // The lead was summoned once, and only here.
    here.question = { ...question, args: { ...question.args, leadClient: undefined } };
    while (parting?.next && !terminal.isLeaving) {
      const { crew, need } = parting.next;
      const there = dashboardOf(crew, question);
      try {
        parting = await show(there, { need });
        here = there;
      } catch (error) {
        if (terminal.isInUse) throw error;
        parting = await show(here, { refusal: { crew: crew.name, reason: messageOf(error) } });
      }
    }
    if (parting?.farewell && here.project.root !== project.root)
      parting.farewell = `In ${here.project.root}: ${parting.farewell}`;
    return parting && { note: parting.farewell };
  } finally {
    terminal.restore();
  }
}

export function requireTerminal(op: string): void {
  if (!hasTerminal() || process.env.TERM === 'dumb') {
    throw new CrewError(`crew ${op} needs a terminal. In a script, use crew list or crew screen; with ssh, add -t.`);
  }
}

/** As if `crew dashboard` had been run in that crew's folder. */
function dashboardOf(project: Project, { args, env, pid }: Question): Target {
  const { root } = project;
  return {
    project,
    question: { op: 'dashboard', args: { noResize: args.noResize }, cwd: root, env: { ...env, PWD: root }, pid },
  };
}
