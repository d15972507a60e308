import type { ChildState } from '../../contract/keeper.ts';
import type { Size } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import { sizeAt, type Records } from './records.ts';
import { Screen, type SizeMark } from './screen.ts';

/** Well inside the keeper's window, so that a program is not held while we keep up. */
const ACK_BYTES = 32 * 1024;

/** A checkpoint is due after this much output, which bounds what the next daemon must replay. */
const CHECKPOINT_BYTES = 128 * 1024;
const CHECKPOINT_DELAY_MS = 2000;

export type News =
  | { type: 'output'; bytes: Buffer }
  | { type: 'resize'; size: Size }
  | { type: 'exit'; exitCode?: number };

type Checkpoint = SizeMark & { snapshot: string };

/** A terminal's screen, kept up to date from the keeper's output. */
export class LiveTerminal {
  readonly screen: Screen;
  readonly news = createTopic<News>();

  readonly #id: string;
  readonly #kernel: Kernel;
  /** Output before this was handled by an earlier daemon, so its queries are not answered again. */
  readonly #replayEnd: number;
  #received: number;
  #acknowledged: number;
  #checkpointed: number;
  #checkpointTimer: NodeJS.Timeout | undefined;

  /** Resolves once the screen shows all the output that there was. */
  static async open(state: ChildState, kernel: Kernel, records: Records, onExit: (exitCode?: number) => void) {
    const { id, start, end } = state;
    const { body } = await kernel.keeper.request('recall', { id });
    const marks = records.sizes(id);
    records.pruneSizes(id, start);
    const checkpoint = parseCheckpoint(body);
    const from = checkpoint && checkpoint.offset <= end ? checkpoint : sizeAt(marks, start);
    const live = new LiveTerminal(state, kernel, new Screen(from, marks));

    await kernel.keeper.follow(id, from.offset, {
      output: (bytes, offset) => live.#onOutput(bytes, offset),
      exit(exitCode) {
        onExit(exitCode);
        live.news.publish({ type: 'exit', exitCode });
      },
    });
    await waitFor(live.news.subscribe, () => live.#received >= end || undefined, {});
    return live;
  }

  private constructor({ id, handled }: ChildState, kernel: Kernel, screen: Screen) {
    this.#id = id;
    this.#kernel = kernel;
    this.screen = screen;
    this.#replayEnd = handled;
    this.#received = this.#acknowledged = this.#checkpointed = screen.offset;
  }

  resize(size: Size) {
    this.screen.resize(size);
    this.news.publish({ type: 'resize', size });
  }

  dispose() {
    clearTimeout(this.#checkpointTimer);
    this.screen.dispose();
  }

  #onOutput(bytes: Buffer, offset: number) {
    const replayed = Math.min(Math.max(this.#replayEnd - offset, 0), bytes.length);
    if (replayed > 0) this.#show(bytes.subarray(0, replayed), offset);
    const answers = this.#show(bytes.subarray(replayed), offset + replayed);

    // An answered query is acknowledged at once, or the next daemon would answer it too.
    if (answers || this.#received - this.#acknowledged >= ACK_BYTES) {
      this.#acknowledged = this.#received;
      this.#kernel.keeper.markHandled(this.#id, this.#received);
    }
    // A program that has exited, or is not reading, does without its answer.
    if (answers) this.#kernel.keeper.request('write', { id: this.#id }, Buffer.from(answers)).catch(() => undefined);
    if (this.#received - this.#checkpointed >= CHECKPOINT_BYTES) {
      this.#checkpointTimer ??= setTimeout(() => this.#checkpoint(), CHECKPOINT_DELAY_MS);
    }
  }

  #show(bytes: Buffer, offset: number) {
    const { shown, answers } = this.screen.write(bytes, offset);
    this.#received = offset + bytes.length;
    this.news.publish({ type: 'output', bytes: shown });
    return answers;
  }

  #checkpoint() {
    const { offset, size } = this.screen;
    const checkpoint: Checkpoint = { offset, ...size, snapshot: this.screen.snapshot() };
    this.#checkpointTimer = undefined;
    this.#checkpointed = offset;
    this.#kernel.keeper
      .request('memorize', { id: this.#id }, Buffer.from(JSON.stringify(checkpoint)))
      .catch((error: unknown) => this.#kernel.log.error(`No checkpoint of ${this.#id} was kept`, error));
  }
}

/** A checkpoint only saves time, so one that a power cut left unreadable is done without. */
function parseCheckpoint(memo: Buffer) {
  try {
    return JSON.parse(memo.toString()) as Checkpoint;
  } catch {
    return undefined;
  }
}
