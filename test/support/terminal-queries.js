import { expect } from 'vitest';

/** A pane asks for the clipboard and more. No question reaches the outer terminal, and no answer reaches the pane. */
export async function expectQueriesStayInPane(box, backend) {
  const clipboard = ['\x1b]52;c;?\x07', '\x1b]52;;?\x1b\\', '\x9d52;c;?\x9c', '\x1b]5522;type=read;Lg==\x1b\\'];
  const others = [
    '\x1b]1337;ReportVariable=YQ==\x07',
    '\x1bP+q544e\x1b\\',
    '\x1b_Ga=q,i=666;\x1b\\',
    '\x1b[21t',
    '\x05',
  ];
  const queries = [...clipboard, ...others, '\x1bPtmux;\x1b\x1b]52;c;?\x07\x1b\\'];
  const source = `process.stdin.setRawMode(true).on('data', (got) => {
    if (String(got) === 'q') process.stdout.write(${JSON.stringify(`${queries.join('')}asked`)});
    else console.log(JSON.stringify(String(got)));
  }); console.log('ready')`;
  await box.crew('summon', 'ada', '--backend', backend, '--', 'node', '-e', source);
  const view = box.open(['attach', 'ada']);
  await view.shows('ready');
  view.press('q');
  await view.shows('asked');
  // Nor does it get an answer that the terminal gives to someone else.
  view.press(`\x1b]52;c;${btoa('secret')}\x07`, '!');
  await view.shows('!"');
  expect(view.text).not.toContain(btoa('secret'));
  expect(view.raw).not.toMatch(/\x1b\](52|5522|1337);|\x1bP\+q|\x1b_|\x1b\[21t|\x05/);
}
