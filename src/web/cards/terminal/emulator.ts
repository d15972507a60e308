import { Unicode11Addon } from '@xterm/addon-unicode11';
import { Terminal } from '@xterm/xterm';
import type { StoreApi } from 'zustand';
import { emulationOptions, ignoreHugeCounts, UNICODE_VERSION } from '../../../contract/emulation.ts';
import { messageOf } from '../../../contract/errors.ts';
import type { Scrollback } from '../../../contract/stream-frames.ts';
import type { Size } from '../../../contract/terminal.ts';
import { presetOf } from '../../commands/bindings.ts';
import { byId } from '../../session/session.ts';
import { onProgramCopy, readClipboard, textOf } from './clipboard.ts';
import { createFinder, type Finder } from './finder.ts';
import { frame, sizeFor, type Room } from './framing.ts';
import { resize } from './internals.ts';
import { onInput, takeOwnKeys } from './keys.ts';
import { followLinks } from './links.ts';
import { holdPointer, shareWheel, unscalePointer } from './pointer.ts';
import { keepScrollback, shownTexts } from './scrollback.ts';
import type { Stage } from './stage.ts';
import { MIN_CONTRAST, optionsOf, SCROLLBAR_WIDTH } from './theme.ts';

const FOCUS_LOST = '\x1b[O';

/** Enlarged further, WebGL's pixels blur, while the DOM stays sharp. */
const MAX_WEBGL_ZOOM = 1.05;

export type Finding = { finder: Finder; query?: string; close: () => void };

/** What is shown over the terminal. */
export type Notices = { link?: { target: string; key: string }; finding?: Finding };

type Options = {
  id: string;
  stage: Stage;
  parts: Record<'opening' | 'room', HTMLElement>;
  notices: StoreApi<Notices>;
  room: () => Room;
  /** Gets the text of each row in sight, whenever it is drawn. */
  say: (texts: string[]) => void;
  onShown: () => void;
};

function createXterm({ style }: Stage) {
  const xterm = new Terminal({
    ...emulationOptions,
    // The daemon tells programs of a new theme.
    vtExtensions: { ...emulationOptions.vtExtensions, colorSchemeQuery: false },
    ...optionsOf(style().theme),
    minimumContrastRatio: MIN_CONTRAST,
    drawBoldTextInBrightColors: false,
    rescaleOverlappingGlyphs: true,
    macOptionClickForcesSelection: true,
    showCursorImmediately: true,
    scrollbar: { width: SCROLLBAR_WIDTH },
    logLevel: 'off',
  });
  xterm.loadAddon(new Unicode11Addon());
  xterm.unicode.activeVersion = UNICODE_VERSION;
  ignoreHugeCounts(xterm);
  return xterm;
}

/** An xterm.js that shows one of the daemon's terminals, at the size that the daemon gives it. */
export function openEmulator({ id, stage, parts, notices, room, say, onShown }: Options) {
  const { session, streams, contexts, style, settings } = stage;
  const closed = new AbortController();
  const { signal } = closed;
  const hasModes = Promise.withResolvers<void>();
  const xterm = createXterm(stage);
  xterm.open(parts.room);
  const {
    element,
    screenElement: screen,
    textarea,
  } = xterm as Record<'element' | 'screenElement' | 'textarea', HTMLElement>;
  // Tab could never lead out again, so it does not lead in.
  textarea.tabIndex = -1;
  let state: 'blank' | 'written' | 'shown' = 'blank';
  let announced: [Size, Scrollback] | undefined;

  const history = keepScrollback(xterm, (rows) => viewer.deepen(rows));
  const finder = createFinder(id, xterm, history, stage);
  const preset = () => presetOf(settings().keyPreset, navigator.userAgent);
  const complain = (description: string) => session.toasts.add({ id, description });
  const copy = (text: string) => void navigator.clipboard.writeText(text).catch((error) => complain(messageOf(error)));
  const focus = () => xterm.focus();

  const viewer = streams.watch(id, {
    reset: (...snapshot) => (announced = snapshot),
    resize: (size) => resize(xterm, size),
    output(bytes, shown) {
      if (!announced) return xterm.write(bytes, shown);
      history.draw(...announced, bytes);
      announced = undefined;
      if (state === 'blank') state = 'written';
      finder.onSnapshot();
      hasModes.resolve();
      shown();
    },
    // Input for a program that has exited is stale, and its card says so already.
    failure: ({ code, message }) => code !== 'STALE' && complain(message),
  });

  function reframe() {
    if (state === 'blank') return;
    const texts = shownTexts(xterm);
    const { scale, transform } = frame(room(), style().theme, xterm, texts, xterm.buffer.active.cursorY);
    Object.assign(element.style, { width: `${100 / scale}%`, transform });
    say(texts);
  }

  function refit(claim = false) {
    viewer.fit(sizeFor(room(), style().theme), claim);
    reframe();
  }

  function onRender() {
    reframe();
    if (state !== 'written') return;
    state = 'shown';
    element.classList.add('shown');
    onShown();
    releasePointer(screen);
  }

  function find(query?: string) {
    const close = () => {
      finder.stop();
      focus();
      notices.setState({ finding: undefined });
    };
    if (query) finder.search(query);
    notices.setState({ finding: { finder, query, close } });
  }

  /** Whether to bracket it is known only once the snapshot has come. */
  function receive(transfer: DataTransfer, isPaste = false) {
    focus();
    Promise.all([textOf(session, id, transfer, isPaste), hasModes.promise]).then(
      ([text]) => text && !signal.aborted && xterm.paste(text),
      (error) => complain(messageOf(error)),
    );
  }

  function onPaste(event: ClipboardEvent) {
    event.preventDefault();
    event.stopPropagation();
    if (event.clipboardData) receive(event.clipboardData, true);
  }

  function paste() {
    readClipboard().then(
      (transfer) => receive(transfer, true),
      () => complain('To paste with these keys, let this page read the clipboard.'),
    );
  }

  function restarter() {
    const { status, agentId } = byId(session.store.getState().workspace.terminals, id) ?? {};
    if (status !== 'exited') return undefined;
    return () => void session.attempt(agentId ? 'agent.resume' : 'terminal.restart', { id: agentId ?? id });
  }

  const releasePointer = holdPointer(parts.opening, focus, signal);
  unscalePointer(parts.opening, screen, signal);
  shareWheel(parts.opening, () => settings().terminalScrollDirection === 'reversed', signal);
  takeOwnKeys(xterm, { settings, copy, paste, find, restarter });
  onProgramCopy(xterm, copy);
  // A snapshot turns focus reports on, and an emulator that only looks on has lost no focus.
  onInput(xterm, (input) => (history.isDrawing() && input === FOCUS_LOST) || viewer.type(input));
  followLinks(xterm, (target) =>
    notices.setState({ link: target ? { target, key: preset() === 'macos' ? '⌘' : 'Ctrl' } : undefined }),
  );
  element.addEventListener('paste', onPaste, { capture: true, signal });
  xterm.onRender(onRender);
  refit();

  return {
    focus,
    find,
    receive,
    refit,
    restyle: () => void (xterm.options = optionsOf(style().theme)),
    setZoom: (zoom: number) => (zoom > MAX_WEBGL_ZOOM ? contexts.takeBack(xterm) : contexts.lend(xterm)),
    isInUse() {
      const { viewportY, baseY } = xterm.buffer.active;
      return viewportY < baseY || xterm.hasSelection() || notices.getState().finding !== undefined;
    },
    close() {
      closed.abort();
      finder.stop();
      viewer.leave();
      contexts.takeBack(xterm);
      xterm.dispose();
    },
  };
}

export type Emulator = ReturnType<typeof openEmulator>;
