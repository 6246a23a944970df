import { Random } from './random';

const SIZE = 200_000;

const FUNCTION_WORDS = `the to a and is in of it that for this i with not we be on so now if but are as let should from
  can will then when need an by all has or which there no also only use first`.split(/\s+/);

const SUBJECT_WORDS = `file test error function type value data user code name path config request check update result
  build list state return add fix read string run response change line import index session message server client
  component module key table query handler event field option method service cache token route schema model input
  output context item default create remove parse load render format status count version package script branch
  commit merge database migration column row button form page layout style theme account order payment invoice price
  cart product customer email password login permission role retry timeout queue worker job stream buffer socket
  header body cookie filter sort search limit offset cursor batch lock transaction rollback deploy docker cluster
  metric trace log warning failure assertion fixture mock coverage refactor rename validate serialize encode decode
  compile bundle dependency callback promise listener reducer selector template locale currency timezone upload
  download thumbnail webhook signature certificate latency memory leak race deadlock regression café naïve résumé`.split(
  /\s+/,
);

const ONSETS = 'b c d f g h j k l m n p r s t v w z br ch cl cr dr fl gr pl pr sh sp st th tr'.split(' ');
const VOWELS = 'a e i o u a e i o ai ea ou'.split(' ');
const ENDINGS = ['', '', 'n', 'r', 's', 't', 'l', 'd', 'm', 'x', 'ng', 'ck', 'ble', 'tion'];

function inventWords(): string[] {
  const random = new Random(0);
  const words = new Set([...FUNCTION_WORDS, ...SUBJECT_WORDS]);
  while (words.size < SIZE) {
    // As in real languages, rarer words are longer.
    const syllables = words.size < 2000 ? random.between(1, 2) : random.between(2, 3);
    let word = '';
    for (let count = 0; count < syllables; count++) word += random.pick(ONSETS) + random.pick(VOWELS);
    words.add(word + random.pick(ENDINGS));
  }
  return [...words];
}

/** Commonest first, and the same for every seed. */
export const WORDS: readonly string[] = inventWords();

/** The rank of the first word that could name something in code. */
export const FIRST_SUBJECT_RANK = FUNCTION_WORDS.length;

export const CJK_WORDS =
  `价格 测试 错误 文件 函数 数据库 用户 配置 请求 修复 缓存 应该 检查 失败 設定 確認 テスト エラー 変更 데이터 오류 확인`.split(
    ' ',
  );
