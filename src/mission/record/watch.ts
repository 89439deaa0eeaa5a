// Follows the mission file, and tells the lead once about each fault in it.
import { EventEmitter } from 'node:events';
import { attempt } from '../../base/attempt.ts';
import { watchFile } from '../../base/watch-file.ts';
import type { MessageQueue } from '../../crew/mail/message-queue.ts';
import type { Members } from '../../crew/members.ts';
import type { Project } from '../../project/project.ts';
import { RUNNER } from '../../protocol/members.ts';
import type { Delivery } from '../../protocol/messages.ts';
import type { MissionState } from '../../protocol/mission.ts';
import { describeInvalid, missionPath, readMission } from './file.ts';
import { keepVersion } from './history.ts';

export class MissionWatch extends EventEmitter<{ change: [] }> {
  state: MissionState;
  readonly dispose: () => void;
  /** The last report of a fault: its text, the launch of the lead that it went to, and its delivery. */
  #report: { text: string; lead: object; delivery: Delivery } | undefined;

  constructor(
    project: Project,
    private readonly members: Members,
    private readonly mail: MessageQueue,
  ) {
    super();
    this.state = readAndKeep(project);
    this.dispose = watchFile(missionPath(project), () => {
      this.state = readAndKeep(project);
      this.emit('change');
      this.#tellLead();
    });
    members.on('change', () => this.#tellLead());
  }

  #tellLead(): void {
    const text = this.state.kind === 'invalid' ? describeInvalid(this.state) : undefined;
    const { lead } = this.members;
    const last = this.#report;
    // A report is repeated only if it failed to arrive, and only to another lead: the same lead would refuse it again.
    if (last && last.text === text && (last.delivery.status !== 'failed' || last.lead === lead)) return;
    this.#report = undefined;
    if (last?.delivery.status === 'queued') this.mail.cancel(last.delivery.id, RUNNER);
    if (!text || !lead) return;
    this.#report = { text, lead, delivery: this.mail.notify(lead.name, text)! };
  }
}

/** Agents also write the file directly, so each valid version is kept for `crew mission restore`. */
function readAndKeep(project: Project): MissionState {
  const { state, bytes } = readMission(project);
  if (state.kind === 'valid') attempt(() => keepVersion(project, bytes!));
  return state;
}
