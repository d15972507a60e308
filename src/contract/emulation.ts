/** What the daemon's screens and the views' terminals must agree on to show the same thing. */

type Emulator = {
  readonly parser: {
    registerCsiHandler(
      id: { prefix?: string; final: string },
      handler: (params: (number | number[])[]) => boolean,
    ): unknown;
    registerEscHandler(id: { final: string }, handler: () => boolean): unknown;
  };
};

export const emulationOptions = { allowProposedApi: true, vtExtensions: { kittyKeyboard: true } };

export const UNICODE_VERSION = '11';

/** xterm.js carries these out one at a time, so a count of two billion would hang it. */
const REPEATING = ['b', 'S', 'T', '^', 'L', 'M', 'I', 'Z'];
const MAX_REPEAT = 10_000;

/** Only xterm.js's own handlers may change a count. */
type Internals = {
  _core: {
    rows: number;
    _inputHandler: { registerCsiHandler(id: object, handler: (given: { params: Int32Array }) => boolean): unknown };
  };
};

export function ignoreHugeCounts(emulator: Emulator) {
  const core = (emulator as unknown as Internals)._core;
  // Moving more rows than there are has the same effect as moving them all.
  for (const final of 'STLM^') {
    core._inputHandler.registerCsiHandler({ final }, ({ params }) => {
      params[0] = Math.min(params[0] ?? 0, core.rows);
      return false;
    });
  }
  for (const final of REPEATING) {
    emulator.parser.registerCsiHandler({ final }, ([count]) => typeof count === 'number' && count > MAX_REPEAT);
  }
}

const OTHER_KEYS = 4;

/** xterm.js ignores xterm's modifyOtherKeys. Returns a function that gives the level which the program has set. */
export function trackOtherKeys({ parser }: Emulator) {
  let level = 0;
  const set = (to: unknown) => {
    level = typeof to === 'number' ? to : 0;
    return false;
  };
  parser.registerCsiHandler(
    { prefix: '>', final: 'm' },
    ([key, to]) => (key === OTHER_KEYS || (to === undefined && !key)) && set(to),
  );
  parser.registerCsiHandler({ prefix: '>', final: 'n' }, ([key]) => key === OTHER_KEYS && set(0));
  parser.registerEscHandler({ final: 'c' }, () => set(0));
  return () => level;
}

/** Undoes the modes that a program may leave on: for the next one in its terminal, or for the person's own shell. */
export const RESET_MODES =
  '\x1b[?2026l\x1b[=0;1u\x1b[?1047l\x1b[=0;1u\x1b[>4;0m\x1b[?1000;1002;1003;1004;1006;2004;2031l\x1b[0 q\x1b[!p\x1b[?7h';
