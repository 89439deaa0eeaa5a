import { LLMock } from '@copilotkit/aimock';
import { onTestFinished } from 'vitest';

const usageOf = (input, output) => ({ prompt_tokens: input, completion_tokens: output });
/** Between its turns, a client asks for such things as a title, or a next prompt to suggest. */
const ASIDE = { content: 'run the tests', usage: usageOf(0, 0) };

/** A model on loopback that speaks every client's protocol. Unless scripted, it answers "Answer 1", "Answer 2", … */
export class MockModel {
  key = 'made-up-key-for-the-mock-model';
  /** The requests of the conversation, in the form of OpenAI's chat API. */
  requests = [];
  /** The latest of them, as it was sent. */
  body;
  /** The tokens that its answers have reported. */
  used = { input: 0, output: 0 };
  answeredAt = 0;
  /** Set for as long as every request should fail: a client may try again. */
  isFailing = false;
  /** While set, makes the provider's reply to every request: `{ status, headers, body }`, or nothing to let it pass. */
  refusal;
  #script = [];
  #parts = [];
  #dialect;

  static async start({ isTurn, dialect, streaming = { chunkSize: 1000 } }) {
    const model = new MockModel();
    model.#dialect = dialect;
    let body;
    let reply;
    const mock = new LLMock({ port: 0, host: '127.0.0.1', ...streaming });
    mock.on({ predicate: () => true }, (request) => (isTurn(body) ? model.#answer(request, body, reply) : ASIDE));
    model.url = await mock.start();
    // aimock's own journal drops fields such as the effort, and whole bodies over 64 KB.
    const { server } = mock.serverInstance;
    server.on('request', (request, response) => {
      const chunks = [];
      request.on('data', (chunk) => chunks.push(chunk));
      request.on('end', () => {
        body = JSON.parse(Buffer.concat(chunks).toString() || '{}');
        reply = response;
      });
      const write = response.write.bind(response);
      if (dialect?.rewrite) response.write = (event) => write(dialect.rewrite(event));
    });
    onTestFinished(() => {
      server.closeAllConnections();
      return mock.stop();
    });
    return model;
  }

  /** All that the user has said, by the latest request. */
  get heard() {
    return this.#contents('user').join('\n');
  }

  /** Every text in the latest request: instructions, prompts, tool results and what hooks have added. */
  get seen() {
    return textsIn(this.body).join('\n');
  }

  timesSeen(text) {
    return this.seen.split(text).length - 1;
  }

  get toolResult() {
    return this.#dialect?.toolResult
      ? textsIn(this.#dialect.toolResult(this.body)).join('\n')
      : this.#contents('tool').at(-1);
  }

  willCall(...tools) {
    this.#script.push(...tools.map(callOf));
  }

  /** For members that share this model: these calls are made in the conversation that matches `cue`. A call may be a function that gives one. */
  willPlay(cue, ...calls) {
    this.#parts.push({ cue, calls });
  }

  willSay(content) {
    this.#script.push({ content });
  }

  /** Keeps the next request waiting. The function returned answers it, with a tool call if it is given one. */
  willWait() {
    let answer;
    this.#script.push(new Promise((resolve) => (answer = resolve)));
    return (tool) => answer(tool ? callOf(tool) : { content: 'At last.' });
  }

  async #answer(request, body, reply) {
    const count = this.requests.push(request);
    this.body = body;
    const refusal = this.refusal?.();
    if (refusal) return refuse(reply, refusal);
    const answer = this.isFailing ? undefined : ((await this.#next()) ?? { content: `Answer ${count}` });
    this.answeredAt = Date.now();
    if (!answer) return { status: 400, error: { type: 'invalid_request_error', message: 'The mock refuses.' } };
    const [input, output] = [1000 + count, 10 + count];
    this.used = { input: this.used.input + input, output: this.used.output + output };
    return { ...answer, usage: usageOf(input, output) };
  }

  #next() {
    const call = this.#parts.find(({ cue, calls }) => calls.length > 0 && cue.test(this.seen))?.calls.shift();
    return call ? callOf(typeof call === 'function' ? call() : call) : this.#script.shift();
  }

  #contents(role) {
    return (this.requests.at(-1)?.messages ?? [])
      .filter((message) => message.role === role)
      .map(({ content }) => (Array.isArray(content) ? content.map(({ text }) => text).join('\n') : content));
  }
}

/** aimock's errors have neither a provider's headers nor its fields, so it is never given this request's answer. */
function refuse(reply, { status = 429, headers, body }) {
  reply.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
  return new Promise(() => {});
}

function callOf([name, input]) {
  return { toolCalls: [{ name, arguments: JSON.stringify(input) }] };
}

function textsIn(value) {
  return typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(textsIn);
}
