// Tells which persona wrote a document, and to which personas an output is addressed.
export const REPORT_FILE = 'coherence-report.md';
/** These documents are about the pipeline, and not part of its work. */
const UNSCORED = [REPORT_FILE, 'second-opinion.md', 'report.md'];

/** Each persona's documents, older names included. The stages of a feature come in their order. */
const FEATURE: Record<string, string[]> = {
  planner: ['01-plan', '00-backlog'],
  'plan-challenger': ['01.5-plan-critique'],
  designer: ['02-design', '02-references'],
  'spec-challenger': ['02.5-spec-critique'],
  developer: ['03-dev-notes', '03-impl'],
  'qa-tester': ['04-qa-report', '04-qa'],
  'browser-qa': ['05-browser-qa'],
  reviewer: ['06-review'],
  shipper: ['07-ship'],
};
const DOCUMENTS: Record<string, string[]> = {
  ...FEATURE,
  architect: ['architecture-review', 'arch-review'],
  'canary-monitor': ['canary-report'],
  'coherence-auditor': [],
  'design-reviewer': ['design-review'],
  'health-checker': ['health-report'],
  investigator: ['investigation'],
  'qa-auditor': ['qa-report'],
  'security-auditor': ['security-audit'],
  thinker: ['design-doc'],
};
const STAGES = Object.keys(FEATURE);
const PERSONAS = Object.keys(DOCUMENTS);
const BYLINE = /^\s*<!--\s*crew:\s*by\s+([\p{L}\p{N}][\p{L}\p{N}_.-]*?)\s*-->/iu;

export const isMarkdown = (name: string) => /\.md$/i.test(name);

export function isScored(name: string): boolean {
  return isMarkdown(name) && !name.startsWith('.') && !UNSCORED.includes(name.toLowerCase());
}

/** The persona in the first line, or else in the file name: `08-translator.md` is by the translator. */
export function writerOf(name: string, text: string): string {
  const stem = name.slice(0, -'.md'.length).toLowerCase();
  const known = PERSONAS.find((persona) => DOCUMENTS[persona]!.includes(stem));
  return BYLINE.exec(text)?.[1]?.toLowerCase() ?? known ?? stem.replace(/^[\d.]+-(?=.)/, '');
}

/** The names in `qa-tester + reviewer (two files)`. A phrase gives the personas it names, or else its first word. */
export function recipientsIn(text: string): string[] {
  const list = text.toLowerCase().replace(/\([^()]*\)/g, ' ');
  const parts = list.split(/[(:;]|\s[-–—]\s/, 1)[0]!.split(/[+,&/]|\sand\s/);
  const names = parts.flatMap((part) => {
    const words: string[] = part.match(/[\p{L}\p{N}]+([_.-][\p{L}\p{N}]+)*/gu) ?? [];
    const known = words.filter((word) => PERSONAS.includes(word));
    return known.length > 0 ? known : words.slice(0, 1);
  });
  return [...new Set(names)];
}

export function isEarlierStage(persona: string, than: string): boolean {
  return STAGES.includes(persona) && STAGES.indexOf(persona) < STAGES.indexOf(than);
}
