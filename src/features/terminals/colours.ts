/** The colours that a program may set or ask for. An emulator with no display leaves both to us. */
import type { Terminal } from '@xterm/headless';
import { colourAt, type Palette } from '../../contract/palettes.ts';

const OSC = { palette: 4, foreground: 10, background: 11, cursor: 12, resetBy: 100 };
const QUERY_SCHEME = 996;
const MAX_SPEC_CHARS = 40;

const specOf = (hex: string) => `rgb:${[1, 3, 5].map((at) => hex.slice(at, at + 2).repeat(2)).join('/')}`;

function isDark(hex: string) {
  const [red = 0, green = 0, blue = 0] = Buffer.from(hex.slice(1), 'hex');
  return 0.299 * red + 0.587 * green + 0.114 * blue < 128;
}

/** What a program is told when it asks whether the colours are dark, or has asked to hear when they change. */
export const schemeReport = ({ background }: Palette) => `\x1b[?997;${isDark(background) ? 1 : 2}n`;

/** Answers queries, and returns a function that gives the output which sets the program's own colours again. */
export function trackColours({ parser }: Terminal, painted: () => Palette, answer: (text: string) => void) {
  /** By the start of the sequence that sets each, such as `11` or `4;196`. */
  const chosen = new Map<string, string>();

  function onColour(slot: string, spec: string, otherwise: string) {
    const known = chosen.get(slot) ?? otherwise;
    if (spec !== '?') chosen.set(slot, spec.slice(0, MAX_SPEC_CHARS));
    else answer(`\x1b]${slot};${/^#[\da-f]{6}$/i.test(known) ? specOf(known) : known}\x1b\\`);
  }

  for (const first of [OSC.foreground, OSC.background, OSC.cursor]) {
    parser.registerOscHandler(first, (data) => {
      for (const [index, spec] of data.split(';', OSC.cursor - first + 1).entries())
        onColour(
          String(first + index),
          spec,
          painted()[first + index === OSC.background ? 'background' : 'foreground'],
        );
      return true;
    });
    parser.registerOscHandler(first + OSC.resetBy, () => chosen.delete(String(first)));
  }
  parser.registerOscHandler(OSC.palette, (data) => {
    for (const [, index, spec = ''] of data.matchAll(/(\d{1,3});([^;]*)/g))
      if (Number(index) < 256) onColour(`4;${index}`, spec, colourAt(Number(index), painted()));
    return true;
  });
  parser.registerOscHandler(OSC.palette + OSC.resetBy, (data) => {
    const indexes = data ? data.split(';') : Array.from({ length: 256 }, (_, index) => index);
    for (const index of indexes) chosen.delete(`4;${index}`);
    return true;
  });
  parser.registerCsiHandler({ prefix: '?', final: 'n' }, ([query]) => {
    if (query === QUERY_SCHEME) answer(schemeReport(painted()));
    return false;
  });

  return () => Array.from(chosen, ([slot, spec]) => `\x1b]${slot};${spec}\x07`).join('');
}
