// Taiga's REST API. Every request goes to the account's address, whatever a reply points to.
import * as z from 'zod/mini';
import { CrewError, codeOf, type ErrorKind, messageOf } from '../../protocol/errors.ts';
import { oneLine, sentence } from '../../protocol/text.ts';
import type { Account } from './account.ts';

const TIMEOUT_SECONDS = 30;
const MAX_PAGES = 1000;
const MAX_EDIT_TRIES = 3;

type Query = Record<string, string | number>;

/** An answer from Taiga with a status other than success. */
class Refusal extends CrewError {
  readonly status: number;
  /** Someone else has changed the same fields since our version. */
  readonly isConflict: boolean;

  constructor(what: string, { status }: Response, body: string) {
    const [advice, kind] = adviceFor(status);
    const detail = /^\s*\{/.test(body) ? ` ${oneLine(body, 300)}` : '';
    super(`${sentence(`Taiga answered ${what} with ${status}${detail}`)} ${advice}`.trim(), kind);
    this.status = status;
    this.isConflict = status === 400 && /"version"\s*:/.test(body);
  }
}

export class Api {
  private constructor(private readonly account: Account) {}

  static async signIn(account: Account): Promise<Api> {
    if (account.token) return new Api(account);
    const login = { type: 'normal', username: account.username, password: account.password };
    const reply = z.object({ auth_token: z.string().check(z.regex(/^[!-~]+$/)) });
    const { auth_token: token } = await new Api(account).post('auth', login, reply);
    return new Api({ ...account, token });
  }

  /** Undefined when Taiga answers 404. */
  async find<T>(path: string, query: Query, reply: z.ZodMiniType<T>): Promise<T | undefined> {
    try {
      return (await this.#request('GET', path, query, reply)).value;
    } catch (error) {
      if (error instanceof Refusal && error.status === 404) return undefined;
      throw error;
    }
  }

  /** Fetches all pages. The link to the next page is not followed: it only tells that there is a next page. */
  async list<T>(path: string, query: Query, item: z.ZodMiniType<T>): Promise<T[]> {
    const items: T[] = [];
    for (let page = 1; page <= MAX_PAGES; page++) {
      const { value, headers } = await this.#request('GET', path, page > 1 ? { ...query, page } : query, z.array(item));
      for (const each of value) items.push(each);
      if (!headers.get('x-pagination-next')) return items;
    }
    throw new CrewError(`Taiga's list of ${path} goes on past ${MAX_PAGES} pages.`, 'unreachable');
  }

  async post<T>(path: string, body: object, reply: z.ZodMiniType<T>): Promise<T> {
    return (await this.#request('POST', path, {}, reply, body)).value;
  }

  /** Sends the fields that `change` gives for the present version. Tries again if someone else edited them first. */
  async edit<T extends { version: number }>(
    path: string,
    reply: z.ZodMiniType<T>,
    change: (present: T) => object | Promise<object>,
  ): Promise<void> {
    for (let tries = 1; ; tries++) {
      const { value: present } = await this.#request('GET', path, {}, reply);
      const fields = await change(present);
      if (Object.keys(fields).length === 0) return;
      try {
        await this.#request('PATCH', path, {}, reply, { ...fields, version: present.version });
        return;
      } catch (error) {
        if (!(error instanceof Refusal && error.isConflict) || tries === MAX_EDIT_TRIES) throw error;
      }
    }
  }

  /** Use this on any text from the server, which may repeat the token or the password. */
  withoutSecrets(text: string): string {
    const { token, password } = this.account;
    return [token, password]
      .flatMap((secret) => (secret ? [secret, JSON.stringify(secret).slice(1, -1)] : []))
      .reduce((rest, secret) => rest.replaceAll(secret, '***'), text);
  }

  async #request<T>(method: string, path: string, query: Query, reply: z.ZodMiniType<T>, body?: object) {
    const { url: root, token } = this.account;
    const url = new URL(path, root);
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, String(value));
    let response: Response;
    let text: string;
    try {
      response = await fetch(url, {
        method,
        headers: {
          'content-type': 'application/json',
          // A card could slip between two pages while someone moves it.
          'x-disable-pagination': 'True',
          ...(token && { authorization: `Bearer ${token}` }),
        },
        body: body && JSON.stringify(body),
        redirect: 'manual',
        signal: AbortSignal.timeout(TIMEOUT_SECONDS * 1000),
      });
      text = await response.text();
    } catch (error) {
      const { cause = error, name } = error as Error;
      const why = name === 'TimeoutError' ? `no answer in ${TIMEOUT_SECONDS} s` : (codeOf(cause) ?? messageOf(cause));
      throw new CrewError(
        `Cannot reach Taiga at ${root.origin}: ${this.withoutSecrets(why)}. Check its address and your network.`,
        'unreachable',
      );
    }
    const what = `${method} ${path}`;
    if (!response.ok) throw new Refusal(what, response, this.withoutSecrets(text));
    try {
      return { value: reply.parse(JSON.parse(text)), headers: response.headers };
    } catch {
      throw new CrewError(`The answer to ${what} is not Taiga's. Is its API at ${root.href}?`, 'unreachable');
    }
  }
}

/** An error of the kind `failed` concerns a single card, so the push goes on. Any other kind ends the push. */
function adviceFor(status: number): [string, ErrorKind] {
  if (status < 400) return ['crew follows no redirect. Give it the final address.', 'usage'];
  if (status === 401) return ['The token or the login is wrong, or has expired.', 'usage'];
  if (status === 403) return ['Your account lacks that permission in the project.', 'usage'];
  if (status === 429 || status >= 500) return ['Push again later.', 'unreachable'];
  return ['', 'failed'];
}
