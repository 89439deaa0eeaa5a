// The skills that crew ships, for `crew skill` and for briefs.
import agentTasks from '../../../plugin/skills/agent-tasks/SKILL.md';
import architectureMap from '../../../plugin/skills/architecture-map/SKILL.md';
import brainstormMap from '../../../plugin/skills/brainstorm-map/SKILL.md';
import close from '../../../plugin/skills/close/SKILL.md';
import coordinator from '../../../plugin/skills/coordinator/SKILL.md';
import featureMap from '../../../plugin/skills/feature-map/SKILL.md';
import mapFormat from '../../../plugin/skills/map-format/SKILL.md';
import openThreads from '../../../plugin/skills/open-threads/SKILL.md';
import run from '../../../plugin/skills/run/SKILL.md';
import setup from '../../../plugin/skills/setup/SKILL.md';
import spec from '../../../plugin/skills/spec/SKILL.md';
import status from '../../../plugin/skills/status/SKILL.md';
import taigaMirror from '../../../plugin/skills/taiga-mirror/SKILL.md';
import taskReviewer from '../../../plugin/skills/task-reviewer/SKILL.md';
import taskWorker from '../../../plugin/skills/task-worker/SKILL.md';
import tester from '../../../plugin/skills/tester/SKILL.md';
import worker from '../../../plugin/skills/worker/SKILL.md';
import { CrewError } from '../../protocol/errors.ts';
import { didYouMean } from '../../protocol/suggest.ts';
import { oneLine } from '../../protocol/text.ts';
import { parseFrontmatter, textField } from './frontmatter.ts';

/** The skills of the agent that talks with the person: the task loop, then planning. */
const LEADING = {
  setup,
  spec,
  run,
  status,
  close,
  'brainstorm-map': brainstormMap,
  'architecture-map': architectureMap,
  'feature-map': featureMap,
  'open-threads': openThreads,
  'agent-tasks': agentTasks,
  'taiga-mirror': taigaMirror,
};
/** The Claude Code plugin's own files, so that a member and a plain session are told the same. */
const SKILLS = {
  ...LEADING,
  'map-format': mapFormat,
  'task-worker': taskWorker,
  'task-reviewer': taskReviewer,
  coordinator,
  worker,
  tester,
};
/** The part of a skill below this mark is only for a session that loaded the skill by itself. */
const END_OF_BRIEF = '<!-- end of brief -->';

type SkillName = keyof typeof SKILLS;

export const SKILL_NAMES = Object.keys(SKILLS);
export const LEADING_SKILLS = Object.keys(LEADING);

export function loadSkill(name: string) {
  if (!SKILL_NAMES.includes(name))
    throw new CrewError(`There is no skill "${oneLine(name)}".${didYouMean(name, SKILL_NAMES)} See crew skill list.`);
  const { fields, body } = parseFrontmatter(SKILLS[name as SkillName]);
  return { name, description: textField(fields, 'description')!, text: body };
}

/** The part of a skill that goes into a brief or a role's card. */
export function dutiesIn(name: SkillName): string {
  return loadSkill(name).text.split(END_OF_BRIEF)[0]!.trim();
}
