const split = (text) => text.trim().split(/\s+/);

const WORDS = split(`
  the to of in is a for and not with from at on test file error value const return type name line if this that
  function import export result string number data index path build module request response server client config
  expected received passed failed warning await async update create delete read write parse render handle check
  state event buffer stream cache token user session query table column record field option default missing found
  compile bundle resolve package version commit branch merge change review patch source target output input message
  timeout retry connect socket header status payload schema validate format encode decode filter reduce length size
  offset cursor window layout style theme button dialog panel border queue worker thread process signal memory
  allocate release lock unused variable argument parameter property method class interface generic undefined null
  cannot should because before after while between already instead migration transaction rollback account invoice
  customer order product address permission policy secret certificate cluster container deploy health metric trace
`);
const EXTENSIONS = split('ts tsx js json md py rs go css yaml');
const PUNCTUATION = split('= => { } ( ); [] && || + - : // === -> |');
const NARROW = split('✓ ✗ → ← • … │ ├── └─ ● ○ ▸ ± λ café naïve größe señal ошибка файл готово δοκιμή');
const WIDE = split('完成 错误 文件 测试通过 設定 テスト ファイル 読み込み 성공 파일 🚀 ✅ 📦 🔥');

/** One ASCII token of the kind that code, logs and an agent's prose are made of. */
export function asciiWord(random) {
  const word = () => random.pickCommon(WORDS);
  const kind = random.between(1, 100);
  if (kind <= 62) return word();
  if (kind <= 74) return random.pick(PUNCTUATION);
  if (kind <= 85) return word() + capitalize(random.pick(WORDS));
  if (kind <= 92) return `${random.between(0, 10 ** random.between(1, 5))}${random.pick(['', '', 'ms', 'kB', '%'])}`;
  if (kind <= 98) return `src/${word()}/${word()}.${random.pickCommon(EXTENSIONS)}:${random.between(1, 900)}`;
  return random.between(0x1000000, 0xfffffff).toString(16);
}

/** A token outside ASCII, with its width in cells. */
export function unicodeWord(random) {
  const wide = random.chance(0.3);
  const text = random.pick(wide ? WIDE : NARROW);
  return { text, width: [...text].length * (wide ? 2 : 1) };
}

const capitalize = (word) => word[0].toUpperCase() + word.slice(1);
