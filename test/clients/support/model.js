import { LLMock } from '@copilotkit/aimock';
import { onTestFinished } from 'vitest';

/** Between its turns, a client asks for such things as a title, or a next prompt to suggest. */
const ASIDE = { content: 'run the tests' };

/** A model on loopback that speaks every client's protocol. Unless scripted, it answers "Answer 1", "Answer 2", … */
export class MockModel {
  key = 'made-up-key-for-the-mock-model';
  /** The requests of the conversation, in the form of OpenAI's chat API. */
  requests = [];
  /** The latest of them, as it was sent. */
  body;
  /** Set for as long as every request should fail: a client may try again. */
  isFailing = false;
  #script = [];

  static async start({ isTurn }) {
    const model = new MockModel();
    let body;
    const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 1000 });
    mock.on({ predicate: () => true }, (request) => (isTurn(body) ? model.#answer(request) : ASIDE));
    model.url = await mock.start();
    // aimock's own journal drops fields such as the effort, and whole bodies over 64 KB.
    const { server } = mock.serverInstance;
    server.on('request', (request) => {
      const chunks = [];
      request.on('data', (chunk) => chunks.push(chunk));
      request.on('end', () => {
        body = JSON.parse(Buffer.concat(chunks).toString() || '{}');
        if (request.method === 'POST' && isTurn(body)) model.body = body;
      });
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

  timesHeard(text) {
    return this.heard.split(text).length - 1;
  }

  get toolResult() {
    return this.#contents('tool').at(-1);
  }

  willCall([name, input]) {
    this.#script.push({ toolCalls: [{ name, arguments: JSON.stringify(input) }] });
  }

  /** Keeps the next request waiting. The function returned answers it. */
  willWait() {
    let answer;
    this.#script.push(new Promise((resolve) => (answer = resolve)));
    return () => answer({ content: 'At last.' });
  }

  #answer(request) {
    this.requests.push(request);
    if (this.isFailing) return { status: 400, error: { type: 'invalid_request_error', message: 'The mock refuses.' } };
    return this.#script.shift() ?? { content: `Answer ${this.requests.length}` };
  }

  #contents(role) {
    return (this.requests.at(-1)?.messages ?? [])
      .filter((message) => message.role === role)
      .map(({ content }) => content);
  }
}
