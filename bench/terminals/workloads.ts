/** Generated output, the same in every run. */
import { SIZE } from './peers.ts';

const WORDS = 'the build of module worker passed in ms warning src/index.ts request cache 2048 ok failed'.split(' ');
const GLYPHS = Array.from('日本語の文章を表示する端末速度测试中文输出한국어출력');

/** Each kind gives its next piece. */
export function workloads() {
  let seed = 1;
  const below = (bound: number) => (seed = (seed * 48_271) % 2_147_483_647) % bound;
  const some = (count: number, make: (index: number) => string) =>
    Array.from({ length: count }, (_, index) => make(index));
  const word = () => WORDS[below(WORDS.length)];
  const coloured = () => `\x1b[${below(2)};38;5;${below(256)}m${word()}\x1b[0m`;
  const row = (y: number) => `\x1b[${y + 1};1H${coloured()} ${some(6 + below(4), word).join(' ')} ${coloured()}\x1b[K`;
  return {
    plain: () => `${some(12 + below(8), word).join(' ')}\n`,
    coloured: () => `${some(12 + below(8), coloured).join(' ')}\n`,
    CJK: () => `${some(30 + below(25), () => GLYPHS[below(GLYPHS.length)]).join('')}\n`,
    'full-screen': (rows = SIZE.rows) => some(rows, row).join(''),
  };
}
