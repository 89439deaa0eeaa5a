// JavaScript, because the tests' scripted agent runs it too, without a build.

/** Behaves as a client does towards crew, and yields each prompt. The turn lasts until the next one is asked for. */
export async function* prompts(greeting) {
  process.stdin.setRawMode(true).setEncoding('utf8');
  console.log(`\x1b[?2004h${greeting}`);
  report('idle');
  let typed = '';
  for await (const text of process.stdin) {
    typed += text;
    if (!typed.endsWith('\r')) continue;
    report('working');
    yield typed;
    typed = '';
    report('done');
  }
}

function report(state) {
  process.stdout.write(`\x1b]7501;state=${state}\x1b\\`);
}
