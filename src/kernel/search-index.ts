/**
 * Spares a search most of a text that only grows. Each block has a Bloom filter of its runs of four characters, whatever
 * their case and spacing. A block that the filter passes must still be read, and so must all that is not indexed yet.
 */
import pLimit from 'p-limit';
import type { Log } from '../platform/log.ts';
import type { Database } from './database.ts';

/** A block of source code sets about a third of its filter's bits. */
export const BLOCK_BYTES = 128 * 1024;
const HASH_BITS = 16;

const RUN_CHARS = 4;
const SPACE = 0x20;
const MAX_PROBES = 16;

/** `state` is what the source's reader must know to go on from this block's end. */
export type Block = { start: number; end: number; state: string };

/** `read` gives the block that begins at an offset, about BLOCK_BYTES long, with the text that a search would see. */
export type Source = {
  start: number;
  end: number;
  read(start: number, stateBefore: string): Promise<Omit<Block, 'start'> & { text: string }>;
};

export const isAscii = (text: string) => Buffer.byteLength(text) === text.length;

/** Finds a text in any case. Unicode's rules are slower, so they are kept for the texts that need them. */
export const patternFor = (text: string) =>
  new RegExp(text.replaceAll(/[$()*+.?[\\\]^{|}]/g, String.raw`\$&`), isAscii(text) ? 'i' : 'iu');

function eachHash(text: string, onHash: (hash: number) => void) {
  const folded = text.toUpperCase();
  for (let at = 0, run = 0, length = 0; at < folded.length; at++) {
    const code = folded.charCodeAt(at);
    if (code <= SPACE) continue;
    run = (run << 8) ^ code;
    if (++length >= RUN_CHARS) onHash(Math.imul(run, 0x9e_37_79_b1) >>> (32 - HASH_BITS));
  }
}

function filterOf(text: string) {
  const bits = Buffer.alloc(2 ** HASH_BITS / 8);
  eachHash(text, (hash) => (bits[hash >> 3] = (bits[hash >> 3] ?? 0) | (1 << (hash & 7))));
  return bits;
}

/** SQL cannot take a bit from a blob, but it can look a byte up among those that have the bit. */
const PROBE = ' AND instr(?, substr(bits, ?, 1))';
const BYTES = Array.from({ length: 256 }, (_, byte) => byte);
const BYTES_WITH_BIT = BYTES.slice(0, 8).map((bit) => Buffer.from(BYTES.filter((byte) => byte & (1 << bit))));

function probesFor(query: string) {
  const hashes: number[] = [];
  eachHash(query, (hash) => hashes.push(hash));
  const stride = Math.ceil(hashes.length / MAX_PROBES);
  return hashes.filter((_, index) => index % stride === 0).map((hash) => [BYTES_WITH_BIT[hash & 7], (hash >> 3) + 1]);
}

export function createSearchIndex(db: Database, log: Log) {
  const inTurn = pLimit(1);
  const waiting = new Set<string>();

  /** The blocks that stand, for a source that ends here. The last is indexed again once the source has grown. */
  const STANDING = 'FROM searchBlocks WHERE source = ? AND (NOT isLast OR end = ?)';
  const lastOf = (name: string, end: number) =>
    db.get<Block>(`SELECT start, end, state ${STANDING} ORDER BY start DESC LIMIT 1`, name, end);

  async function extend(name: string, open: () => Source | Promise<Source>, isKept: () => boolean) {
    waiting.delete(name);
    if (!isKept()) return;
    const source = await open();
    if (source.start > 0) db.run('DELETE FROM searchBlocks WHERE source = ? AND end <= ?', name, source.start);
    let { end: start = source.start, state = '' } = lastOf(name, source.end) ?? {};
    while (start < source.end) {
      const { text, ...block } = await source.read(start, state);
      if (block.end <= start || !isKept()) return;
      const isLast = start + BLOCK_BYTES > source.end;
      db.put('searchBlocks', { source: name, start, ...block, isLast: Number(isLast), bits: filterOf(text) });
      if (isLast) return;
      ({ end: start, state } = block);
    }
  }

  return {
    /** Indexes what is new of a source, in the background and one source at a time, for as long as it `isKept`. */
    update(name: string, open: () => Source | Promise<Source>, isKept: () => boolean) {
      if (waiting.has(name)) return;
      waiting.add(name);
      inTurn(extend, name, open, isKept).catch((error: unknown) => {
        if (isKept()) log.error(`${name} is not indexed, so searching it is slower`, error);
      });
    },

    newest: (name: string) =>
      db.get<Block>('SELECT start, end, state FROM searchBlocks WHERE source = ? ORDER BY start DESC LIMIT 1', name),

    /** What a search must read of a source that ends at `end`: all from `indexedTo` on, and these blocks, newest first. */
    narrow(name: string, end: number, query: string) {
      const probes = probesFor(query);
      const sql = `SELECT start, end, state ${STANDING}${PROBE.repeat(probes.length)} ORDER BY start DESC`;
      return { indexedTo: lastOf(name, end)?.end ?? 0, blocks: db.all<Block>(sql, name, end, ...probes.flat()) };
    },

    /** Forgets what was indexed beyond an offset, since other text may come to stand there. */
    forget: (name: string, beyond = 0) =>
      void db.run('DELETE FROM searchBlocks WHERE source = ? AND end > ?', name, beyond),
  };
}

export type SearchIndex = ReturnType<typeof createSearchIndex>;
