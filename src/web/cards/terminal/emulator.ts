import { FitAddon } from '@xterm/addon-fit';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/xterm';
import type { connectStreams } from '../../../client/streams.ts';
import { emulationOptions, ignoreHugeCounts, UNICODE_VERSION } from '../../../contract/emulation.ts';
import { MAX_COLS, MAX_ROWS } from '../../../contract/limits.ts';
import type { Size } from '../../../contract/terminal.ts';
import { frame } from './framing.ts';
import { shareWheel, unscalePointer } from './pointer.ts';
import { appearance, followColourScheme } from './theme.ts';

export type Streams = ReturnType<typeof connectStreams>;

const SCROLLBACK_ROWS = 5000;
const FULL_RESET = '\x1bc';

type Options = {
  id: string;
  streams: Streams;
  /** As large as the terminal may be. */
  room: HTMLElement;
  /** The part of the room that can be seen. */
  opening: HTMLElement;
  onFailure: (message: string) => void;
};

/** An xterm.js that shows one of the daemon's terminals, at the size that the daemon gives it. */
export function openEmulator({ id, streams, room, opening, onFailure }: Options) {
  const closed = new AbortController();
  const xterm = new Terminal({ ...emulationOptions, ...appearance(), scrollback: SCROLLBACK_ROWS, logLevel: 'off' });
  const fitter = new FitAddon();
  xterm.loadAddon(fitter);
  xterm.loadAddon(new Unicode11Addon());
  xterm.unicode.activeVersion = UNICODE_VERSION;
  ignoreHugeCounts(xterm);
  xterm.open(room);
  // Tab could never lead out again, so it does not lead in.
  xterm.textarea?.setAttribute('tabindex', '-1');
  followColourScheme(xterm, closed.signal);
  shareWheel(opening, closed.signal);
  unscalePointer(opening, xterm.screenElement ?? room, closed.signal);

  // xterm.js parses what is queued before it resizes, which keeps sizes in order with the output.
  const resize = ({ cols, rows }: Size) => xterm.resize(cols, rows);
  const viewer = streams.watch(id, {
    reset(size) {
      xterm.write(FULL_RESET);
      resize(size);
    },
    resize,
    output: (bytes, shown) => xterm.write(bytes, shown),
    // Input for a program that has exited is stale, and its card says so already.
    failure: ({ code, message }) => code !== 'STALE' && onFailure(message),
  });
  xterm.onData((text) => viewer.type(text));
  xterm.onBinary((text) => viewer.type(Uint8Array.from(text, (character) => character.charCodeAt(0))));

  function fit(claim: boolean) {
    const size = fitter.proposeDimensions();
    if (size) viewer.fit({ cols: Math.min(size.cols, MAX_COLS), rows: Math.min(size.rows, MAX_ROWS) }, claim);
  }

  const reframe = () => frame(xterm, room, opening);
  xterm.onRender(reframe);
  const observer = new ResizeObserver((entries) => {
    if (entries.some(({ target }) => target === room)) fit(false);
    reframe();
  });
  observer.observe(room);
  observer.observe(opening);

  return {
    focus: () => xterm.focus(),
    claim: () => fit(true),
    close() {
      closed.abort();
      observer.disconnect();
      viewer.leave();
      xterm.dispose();
    },
  };
}
