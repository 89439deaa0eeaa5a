// One Taiga project during one push. Each of its lists is fetched once.
import * as z from 'zod/mini';
import { CrewError } from '../../protocol/errors.ts';
import { oneLine, summarize } from '../../protocol/text.ts';
import type { Api } from './api.ts';
import type { Level } from './changes.ts';
import { TAIGA_FILE, type TaigaConfig } from './config.ts';

/** The singular and the plural of each kind of card in the API's paths. */
export const PATHS = {
  epic: { one: 'epic', many: 'epics' },
  story: { one: 'userstory', many: 'userstories' },
  task: { one: 'task', many: 'tasks' },
} as const;
type Kind = keyof typeof PATHS;

const NAMED = z.object({ id: z.int(), name: z.string() });
const SPRINT = z.extend(NAMED, { closed: z.boolean(), estimated_start: z.string(), estimated_finish: z.string() });
const CARD = z.object({
  id: z.int(),
  ref: z.int(),
  subject: z.string(),
  external_reference: z.nullish(z.array(z.unknown())),
  epics: z.nullish(z.array(z.unknown())),
});
export type Card = z.infer<typeof CARD>;

export const isSameName = (a: string, b: string): boolean => a.trim().toLowerCase() === b.trim().toLowerCase();

export class Board {
  readonly #lists = new Map<string, unknown[]>();

  private constructor(
    readonly api: Api,
    private readonly config: TaigaConfig,
    private readonly id: number,
  ) {}

  static async open(api: Api, config: TaigaConfig): Promise<Board> {
    const project = await api.find('projects/by_slug', { slug: config.project }, z.object({ id: z.int() }));
    if (project) return new Board(api, config, project.id);
    throw new CrewError(
      `Taiga has no project "${oneLine(config.project)}". Give its slug as project in ${TAIGA_FILE}.`,
    );
  }

  async statusNamed(level: Level, name: string): Promise<number> {
    const statuses = await this.#list(`${PATHS[level].one}-statuses`, NAMED);
    const status = statuses.find((each) => isSameName(each.name, name));
    if (status) return status.id;
    throw this.#missingError(`${level} status "${oneLine(name)}"`, statuses, 'statuses');
  }

  /** Undefined on a kanban board. */
  async sprint(): Promise<number | undefined> {
    const { sprint: name } = this.config;
    if (!name) return undefined;
    const sprints = (await this.#list('milestones', SPRINT)).filter(({ closed }) => !closed);
    const now = new Date();
    const today = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
    const isCurrent = isSameName(name, 'current');
    const sprint = isCurrent
      ? sprints.find((each) => each.estimated_start <= today && today <= each.estimated_finish)
      : sprints.find((each) => isSameName(each.name, name));
    if (sprint) return sprint.id;
    throw this.#missingError(isCurrent ? 'sprint for today' : `open sprint "${oneLine(name)}"`, sprints, 'sprint');
  }

  attributes(level: Level): Promise<z.infer<typeof NAMED>[]> {
    return this.#list(`${PATHS[level].one}-custom-attributes`, NAMED);
  }

  cards(kind: Kind): Promise<Card[]> {
    return this.#list(PATHS[kind].many, CARD);
  }

  cardNumbered(level: Level, ref: string): Promise<Card | undefined> {
    return this.api.find(`${PATHS[level].many}/by_ref`, { ref, project: this.id }, CARD);
  }

  async create(kind: Kind, fields: object): Promise<Card> {
    const known = await this.cards(kind);
    const card = await this.api.post(PATHS[kind].many, { project: this.id, tags: this.config.tags, ...fields }, CARD);
    known.push(card);
    return card;
  }

  async #list<T>(path: string, item: z.ZodMiniType<T>): Promise<T[]> {
    if (!this.#lists.has(path)) this.#lists.set(path, await this.api.list(path, { project: this.id }, item));
    return this.#lists.get(path) as T[];
  }

  #missingError(what: string, known: { name: string }[], key: string): CrewError {
    const names = summarize(known.map(({ name }) => oneLine(this.api.withoutSecrets(name), 60))) || 'none';
    return new CrewError(`The Taiga project has no ${what}; it has ${names}. Mend ${key} in ${TAIGA_FILE}.`);
  }
}
