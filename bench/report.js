import { COLUMNS, ROWS } from './harness/size.js';

/** The results as Markdown. */
export function formatReport(report) {
  const compared = report.measures.filter(({ crewOnly }) => !crewOnly);
  const commands = report.measures.filter(({ crewOnly, outcomes }) => crewOnly && outcomes.crew);
  return [
    compared.length > 0 && comparisonTable(compared, report.subjects),
    commands.length > 0 && commandTable(commands),
    list(failures(report.measures)),
    list(method([...compared, ...commands])),
    list(setting(report)),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function comparisonTable(measures, subjects) {
  const names = subjects.map(({ name }) => name);
  const peers = names.includes('crew') ? names.filter((name) => name !== 'crew') : [];
  const rows = measures.flatMap(({ figures, outcomes }) =>
    Object.entries(figures).map(([key, label]) => [
      label,
      ...names.map((name) => figure(outcomes[name], key)),
      ...peers.map((peer) => ratio(outcomes.crew.medians?.[key], outcomes[peer].medians?.[key])),
    ]),
  );
  return table(['Lower is better', ...names, ...peers.map((peer) => `crew ÷ ${peer}`)], rows);
}

function commandTable(measures) {
  const rows = measures.flatMap(({ figures, against = '`node -e 0`', outcomes: { crew } }) =>
    Object.entries(figures).map(([key, label]) => {
      const baseline = crew.medians?.baseline === undefined ? `${key}Baseline` : 'baseline';
      const values = [figure(crew, key), against, figure(crew, baseline)];
      return [label, ...values, ratio(crew.medians?.[key], crew.medians?.[baseline])];
    }),
  );
  return table(['Command', 'crew', 'Against', 'Which takes', 'Ratio'], rows);
}

function failures(measures) {
  return measures.flatMap(({ name, outcomes }) =>
    Object.entries(outcomes)
      .filter(([, { failure }]) => failure)
      .map(([subject, { failure }]) => `**${subject} failed ${name}:** ${failure}`),
  );
}

function method(measures) {
  const counts = [...new Set(measures.map(({ rounds }) => rounds))].sort((a, b) => b - a);
  const sentences = counts.map((count, index) => {
    const names = measures.filter(({ rounds }) => rounds === count).map(({ name }) => name);
    const phrase = count === 1 ? 'One round' : `Medians of ${count} shuffled rounds`;
    return index === 0 ? `${phrase}.` : `${phrase} of ${names.join(', ')}.`;
  });
  return [sentences.join(' '), ...new Set(measures.map(({ note }) => note))].filter(Boolean);
}

function setting({ subjects, machine, seconds }) {
  return [
    `${subjects.map(({ kind, version }) => `${kind} ${version}`).join(', ')}; Node ${machine.node}.`,
    `${machine.processor}, ${machine.cores} cores, ${machine.memoryGb} GB, ${machine.system}.`,
    `A ${COLUMNS}×${ROWS} terminal. The run took ${seconds} s.`,
  ];
}

const figure = ({ medians }, key) => (medians ? digits(medians[key]) : 'failed');

function ratio(value, reference) {
  if (value === undefined || reference === undefined) return '';
  if (reference === 0) return value === 0 ? 'both 0' : '∞';
  return `${digits(value / reference)}×`;
}

function digits(value) {
  if (value === 0 || value >= 100) return value.toFixed(0);
  if (value < 0.01) return value.toPrecision(1);
  return value.toFixed(value >= 10 ? 1 : 2);
}

function table(header, rows) {
  const rule = header.map((_, index) => (index === 0 ? '---' : '--:'));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const list = (items) => items.map((item) => `- ${item}`).join('\n');
