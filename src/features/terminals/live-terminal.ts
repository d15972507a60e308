import { SkerryError } from '../../contract/errors.ts';
import type { Palette } from '../../contract/palettes.ts';
import type { Size } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { createTopic, waitFor } from '../../kernel/topic.ts';
import { Emulation, type Checkpoint } from './emulation.ts';
import { replay, type History } from './history.ts';
import { sizeAt, type Exit } from './records.ts';
import type { Screen } from './screen.ts';
import { withoutQueries } from './sequences.ts';

/** Well inside the keeper's window, so that a program is not held while we keep up. */
const ACK_BYTES = 128 * 1024;

/** A screen that nobody has written to or looked at for this long is checkpointed, and leaves memory. */
const IDLE_MS = 3000;

/** A busy screen is checkpointed after this much output, well before the keeper drops what the next daemon must replay. */
const CHECKPOINT_BYTES = { onDisk: 4 * 1024 * 1024, inMemory: 512 * 1024 };

/** The emulator remembers each link until its row goes, so a program that redraws links would fill it. */
const MAX_LINK_MARKERS = 5000;

/** Output is whole sequences and characters without the queries, one byte in each character of `text`. */
export type News = { type: 'output'; text: string } | { type: 'resize'; size: Size } | ({ type: 'exit' } & Exit);

export type Surroundings = Pick<Kernel, 'keeper' | 'log'> & {
  takeTurn: (turn: () => void) => void;
  colours: () => Palette;
  isOnDisk: () => boolean;
  onQuiet: (id: string) => void;
};

/** A terminal's screen, kept up to date from the keeper's output. */
export class LiveTerminal {
  readonly news = createTopic<News>();

  readonly #id: string;
  readonly #around: Surroundings;
  readonly #emulation: Emulation;
  /** Those who wait for the screen to be up to date. The program is held meanwhile, so that moment comes. */
  #lookers: (() => void)[] = [];
  #answers = '';
  #acknowledged = 0;
  #checkpointed: number;
  #used = false;
  #idleTimer: NodeJS.Timeout | undefined;
  #disposed = false;

  /** Resolves once it has all the output that there was. `onNews` hears all that is new. */
  static async open(history: History, around: Surroundings, onNews: (news: News) => void) {
    const { id, marks, start, end, handled } = history;
    const stored = parseCheckpoint((await around.keeper.request('recall', { id })).body);
    const from = stored && stored.offset <= end ? stored : sizeAt(marks, start);
    const live = new LiveTerminal(id, around, from);
    const emulation = live.#emulation;

    // An earlier daemon has answered the queries in this part.
    await replay(history, emulation, Math.max(handled, marks.at(-1)?.offset ?? 0));
    live.#answers = '';
    live.news.subscribe(onNews);
    live.#acknowledge();
    live.#touch();
    await around.keeper.follow(id, emulation.received, {
      output: (bytes, offset) => live.#onOutput(bytes, offset),
      exit: (exit) => live.news.publish({ ...exit, type: 'exit' }),
    });
    await waitFor(live.news.subscribe, () => emulation.received >= end || undefined, {});
    return live;
  }

  private constructor(id: string, around: Surroundings, from: Checkpoint) {
    this.#id = id;
    this.#around = around;
    this.#emulation = new Emulation(from, { colours: around.colours, answer: (text) => (this.#answers += text) });
    this.#checkpointed = from.offset;
  }

  get size() {
    return this.#emulation.size;
  }

  get offset() {
    return this.#emulation.offset;
  }

  /** Runs `use` at a moment when the screen shows exactly the news published so far. It may not keep the screen. */
  look<Result>(use: (screen: Screen) => Result) {
    this.#touch();
    return this.#atCurrent(use);
  }

  resize(size: Size) {
    this.#touch();
    this.#emulation.resize(size);
    this.news.publish({ type: 'resize', size });
  }

  dispose() {
    this.#disposed = true;
    clearTimeout(this.#idleTimer);
    this.#emulation.rest(this.size);
  }

  #onOutput(bytes: Buffer, offset: number) {
    const { text, flowing } = this.#emulation.take(bytes, offset);
    const shown = flowing ? text : withoutQueries(text);
    this.#touch();
    this.news.publish({ type: 'output', text: shown });

    if (this.offset - this.#checkpointed >= CHECKPOINT_BYTES[this.#around.isOnDisk() ? 'onDisk' : 'inMemory'])
      this.#checkpoint(false);
    else if (shown.length < text.length) this.#whenCurrent(() => undefined);
    else if (this.#emulation.isFull) this.#around.takeTurn(this.#turn);
    else if (this.#lookers.length === 0) this.#acknowledge();
  }

  #atCurrent<Result>(use: (screen: Screen) => Result) {
    return new Promise<Result>((resolve, reject) => {
      this.#whenCurrent(() => {
        try {
          if (this.#disposed) throw new SkerryError('NOT_FOUND', `The terminal ${this.#id} has been removed.`);
          resolve(use(this.#emulation.screen));
        } catch (error) {
          reject(error as Error);
        }
      });
    });
  }

  #whenCurrent(looker: () => void) {
    this.#lookers.push(looker);
    this.#around.takeTurn(this.#turn);
  }

  readonly #turn = () => {
    let done = false;
    try {
      done = this.#disposed || this.#emulation.work(this.#lookers.length > 0 ? 'empty' : 'short');
    } catch (error) {
      this.#around.log.error(`Some output of ${this.#id} could not be shown`, error);
    }
    if (!done) {
      if (this.#lookers.length === 0 && !this.#emulation.isFull) this.#acknowledge();
      return this.#around.takeTurn(this.#turn);
    }
    this.#acknowledge();
    for (const looker of this.#lookers.splice(0)) looker();
    return undefined;
  };

  /** Lets the program go on. Answers follow it, or the next daemon could give them a second time. */
  #acknowledge() {
    const { keeper } = this.#around;
    const { received } = this.#emulation;
    if (this.#answers || received - this.#acknowledged >= ACK_BYTES)
      keeper.markHandled(this.#id, (this.#acknowledged = received));
    if (this.#answers) keeper.sendKeys(this.#id, Buffer.from(this.#answers));
    this.#answers = '';
  }

  #touch() {
    this.#used = true;
    if (this.#disposed) return;
    this.#idleTimer ??= setTimeout(() => {
      const isIdle = !this.#used;
      this.#idleTimer = undefined;
      if (!isIdle) this.#touch();
      this.#used = false;
      if (isIdle) this.#checkpoint(true);
    }, IDLE_MS / 2);
  }

  #checkpoint(isIdle: boolean) {
    const isNew = this.offset !== this.#checkpointed;
    this.#checkpointed = this.offset;
    const keep = async (screen: Screen) => {
      const picture = screen.picture();
      if (isIdle || screen.core.buffer.markers.length > MAX_LINK_MARKERS) this.#emulation.rest(picture);
      const memo = Buffer.from(JSON.stringify({ ...picture, offset: this.offset }));
      if (isIdle) this.#around.onQuiet(this.#id);
      if (isNew) await this.#around.keeper.request('memorize', { id: this.#id }, memo);
    };
    this.#atCurrent(keep).catch((error: unknown) => {
      if (!this.#disposed) this.#around.log.error(`No checkpoint of ${this.#id} was kept`, error);
    });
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
