/** Everything that we take from xterm.js beyond its public API. Its version is pinned, and screen.test.ts checks these. */
import type { Terminal } from '@xterm/headless';

type Core = {
  _inputHandler: { parse(data: Uint8Array): void };
  mouseStateService: { activeEncoding: string };
  coreService: { kittyKeyboard: { flags: number } };
  buffer: { scrollTop: number; scrollBottom: number };
};

const coreOf = (emulator: Terminal) => (emulator as unknown as { _core: Core })._core;

/** The public `write` parses later, which would leave a screen's offset behind its content. */
export function writeNow(emulator: Terminal, bytes: Uint8Array) {
  coreOf(emulator)._inputHandler.parse(bytes);
}

const MOUSE_ENCODINGS: Record<string, string> = { SGR: '\x1b[?1006h', SGR_PIXELS: '\x1b[?1016h' };

/** Sequences for the state that the serialize addon leaves out or disturbs. */
export function unserializedState(emulator: Terminal) {
  const { mouseStateService, coreService, buffer } = coreOf(emulator);
  const { flags } = coreService.kittyKeyboard;
  const { originMode } = emulator.modes;
  const { cursorX, cursorY } = emulator.buffer.active;
  // Setting a scroll region or origin mode sends the cursor home.
  const homed = originMode || buffer.scrollTop > 0 || buffer.scrollBottom < emulator.rows - 1;
  return [
    MOUSE_ENCODINGS[mouseStateService.activeEncoding] ?? '',
    flags ? `\x1b[>${flags}u` : '',
    homed ? `\x1b[${cursorY + 1 - (originMode ? buffer.scrollTop : 0)};${cursorX + 1}H` : '',
  ].join('');
}
