import type { Size } from '../../contract/terminal.ts';
import { Screen, type Picture, type ScreenOptions } from './screen.ts';
import { isFlowing, stylesIn, wholeLength } from './sequences.ts';

/** A sequence that is still open after this much is dropped, and what follows is taken as text. */
const MAX_SEQUENCE_BYTES = 1024 * 1024;

/** Small, because a few bytes can ask for a whole screen of work. */
const SLICE_BYTES = 1024;

/** Output that may wait. A flood is cut back to its last lines each time it reaches this. */
const MAX_BACKLOG_BYTES = 256 * 1024;
const KEPT_FLOW_BYTES = 192 * 1024;

/** Everything else waits for a turn to end. */
const TURN_MS = 2;

/** `text` holds one byte in each character. */
type Step = { text: string; flowing: boolean; size?: Size };

export type Checkpoint = Picture & { offset: number };

/**
 * A screen and the output that it has yet to take. Emulating is put off until someone needs the result,
 * lines that would scroll out of memory unseen are passed over, and an idle screen is kept as a snapshot.
 */
export class Emulation {
  /** The end of the output taken so far. Always between sequences and between characters. */
  offset: number;
  size: Size;
  backlogBytes = 0;

  readonly #options: ScreenOptions;
  readonly #backlog: Step[] = [];
  #state: Screen | Picture;
  #unfinished: Buffer = Buffer.alloc(0);

  constructor({ offset, ...picture }: Checkpoint, options: ScreenOptions = {}) {
    this.offset = offset;
    this.size = { cols: picture.cols, rows: picture.rows };
    this.#state = picture;
    this.#options = options;
  }

  /** Up to date only once `work` has finished the backlog. */
  get screen() {
    if (!(this.#state instanceof Screen)) this.#state = new Screen(this.#state, this.#options);
    return this.#state;
  }

  get received() {
    return this.offset + this.#unfinished.length;
  }

  get isFull() {
    return this.backlogBytes > MAX_BACKLOG_BYTES;
  }

  /** Takes the output at `offset`, and returns its whole sequences and characters. */
  take(bytes: Buffer, offset: number) {
    const goesOn = offset === this.received && this.#unfinished.length > 0;
    const all = goesOn ? Buffer.concat([this.#unfinished, bytes]) : bytes;
    const length = wholeLength(all);
    this.#unfinished = Buffer.from(all.subarray(all.length - length > MAX_SEQUENCE_BYTES ? all.length : length));
    this.offset = offset + bytes.length - this.#unfinished.length;

    const text = all.toString('latin1', 0, length);
    const flowing = isFlowing(text);
    const last = this.#backlog.at(-1);
    if (last?.flowing === flowing && !last.size) last.text += text;
    else if (text) this.#backlog.push({ text, flowing });
    this.backlogBytes += text.length;
    return { text, flowing };
  }

  resize({ cols, rows }: Size) {
    this.size = { cols, rows };
    this.#backlog.push({ text: '', flowing: false, size: this.size });
  }

  /** Works for one turn, towards an empty backlog or only towards a short one. True when it got there. */
  work(goal: 'empty' | 'short', afterSlice?: () => void) {
    const deadline = performance.now() + TURN_MS;
    for (let step = this.#backlog[0]; step; step = this.#backlog[0]) {
      if (step.flowing && !afterSlice && this.#skip(step)) continue;
      if (step.flowing && goal === 'short' && this.backlogBytes <= KEPT_FLOW_BYTES) return true;

      // Nothing is skipped from the middle of a sequence, where a slice may end.
      step.flowing = false;
      const slice = Buffer.from(step.text.slice(0, SLICE_BYTES), 'latin1');
      step.text = step.text.slice(SLICE_BYTES);
      this.backlogBytes -= slice.length;
      if (!step.text) this.#backlog.shift();
      if (step.size) this.screen.resize(step.size);
      else this.screen.write(slice);
      afterSlice?.();
      if (performance.now() > deadline) break;
    }
    return this.#backlog.length === 0;
  }

  /** Frees the emulator. The next use of `screen` makes it again from the picture. */
  rest(picture: Picture) {
    if (this.#state instanceof Screen) this.#state.dispose();
    this.#state = picture;
  }

  /**
   * After one line the cursor is in the first column, after a screen of lines in the last row, and after
   * a screen and a scrollback more, nothing is left of what came before but the style.
   */
  #skip(step: Step) {
    const { size, scrollbackRows, scrollsWhole } = this.screen;
    let cut = scrollsWhole ? step.text.length : 0;
    for (let lines = 2 * size.rows + scrollbackRows + 1; lines > 0 && cut > 0; lines--)
      cut = step.text.lastIndexOf('\r\n', cut - 1);
    if (cut <= 0) return false;

    const styles = stylesIn(step.text.slice(0, cut));
    step.text = step.text.slice(cut);
    this.#backlog.unshift({ text: styles, flowing: false });
    this.backlogBytes += styles.length - cut;
    return true;
  }
}
