/** All that the page needs of xterm.js beyond its public interface. */
import type { Terminal } from '@xterm/xterm';

type Core = {
  buffers: { alt: { clear(): void } };
  _writeBuffer: { flushSync(): void };
  _compositionHelper: {
    _compositionView: HTMLElement;
    _isComposing: boolean;
    _textareaChangeTimer?: number;
    compositionend(): void;
  };
};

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

/**
 * xterm.js reads composed text from its field on a timer, and loses or doubles it when keys come faster than timers.
 * This sends what each composition commits, at the moment that it does.
 */
export function commitCompositionsAtOnce(xterm: Terminal) {
  const helper = coreOf(xterm)._compositionHelper;
  helper.compositionend = () => {
    helper._compositionView.classList.remove('active');
    helper._isComposing = false;
    clearTimeout(helper._textareaChangeTimer);
    helper._textareaChangeTimer = undefined;
  };
  xterm.textarea?.addEventListener('compositionend', ({ data }) => data && xterm.input(data));
}
