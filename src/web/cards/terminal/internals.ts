/** All that the page needs of xterm.js beyond its public interface. */
import type { Terminal } from '@xterm/xterm';

type Core = { buffers: { alt: { clear(): void } }; _writeBuffer: { flushSync(): void } };

const coreOf = (xterm: Terminal) => (xterm as unknown as { _core: Core })._core;

/** Parses this and all that is queued before it, with no frame drawn in between. */
export function writeNow(xterm: Terminal, data: string | Uint8Array) {
  xterm.write(data);
  coreOf(xterm)._writeBuffer.flushSync();
}

/** xterm.js parses what is queued before it resizes, which keeps sizes in order with the output. */
export function resize(xterm: Terminal, { cols, rows }: Pick<Terminal, 'cols' | 'rows'>) {
  xterm.resize(cols, rows);
  // An unused alternate screen would keep its old height as a scrollback, and later lose rows.
  if (xterm.buffer.active.type === 'normal') coreOf(xterm).buffers.alt.clear();
}
