import { setTimeout as sleep } from 'node:timers/promises';
import { SkerryError } from '../../contract/errors.ts';
import type { Entry, transcriptActions } from '../../contract/transcript.ts';
import type { HandlersOf } from '../../kernel/handlers.ts';
import { markdownOf } from './markdown.ts';
import type { Parts } from './parts.ts';
import { startSearch } from './search.ts';
import type { Transcript } from './transcripts.ts';

/** The file may not exist yet, and `/clear` moves to another, so it is looked at and not watched. */
const LOOK_EVERY_MS = 100;

/** Of a tool's input or result in a page. An export has it whole. */
const MAX_TOOL_CHARS = 20_000;

type Page = { entries: Entry[]; start?: number; end: number };

function shortened(entry: Entry): Entry {
  const cut = entry.text.length - MAX_TOOL_CHARS;
  if (cut <= 0 || (entry.type !== 'tool' && entry.type !== 'result')) return entry;
  return { ...entry, text: `${entry.text.slice(0, MAX_TOOL_CHARS)}\n[${cut} more characters are in the export]` };
}

/** A place in the CLI's transcript, and in the lines beside it. Undefined for a cursor from another conversation. */
function placeOf({ name, size }: Transcript, cursor: string) {
  const [, from, offset, seq = 0] = /^([\w-]+):(\d+)(?::(\d+))?$/.exec(cursor) ?? [];
  if (!from)
    throw new SkerryError(
      'BAD_REQUEST',
      `${cursor} is not a cursor. Use \`before\` or \`after\` from an earlier reply.`,
    );
  return from === name && Number(offset) <= size ? { offset: Number(offset), seq: Number(seq) } : undefined;
}

async function pageBefore(transcript: Transcript, until: number, limit: number): Promise<Page> {
  const entries: Entry[] = [];
  let [start, end] = [0, 0];
  for await (const line of transcript.backward(until)) {
    [start, end] = [line.start, end || line.end];
    if (entries.unshift(...line.entries.map(shortened)) >= limit) break;
  }
  return { entries, start, end };
}

async function pageAfter(transcript: Transcript, from: number, limit: number): Promise<Page> {
  const entries: Entry[] = [];
  let end = from;
  for await (const line of transcript.forward(from)) {
    end = line.end;
    if (entries.push(...line.entries.map(shortened)) >= limit) break;
  }
  return { entries, end };
}

export function createTranscriptHandlers(parts: Parts): HandlersOf<typeof transcriptActions> {
  const { records, transcripts, lines } = parts;
  const transcriptOf = (id: string) => transcripts.of(records.get(id));

  return {
    async 'agent.transcript'({ id, limit, before, after: given, timeoutMs }, { signal }) {
      if (before !== undefined && given !== undefined)
        throw new SkerryError('BAD_REQUEST', 'Give `before` or `after`, not both.');
      for (let after = given, deadline = Date.now() + timeoutMs; ; await sleep(LOOK_EVERY_MS)) {
        signal.throwIfAborted();
        const transcript = transcriptOf(id);
        const { name, size } = transcript;
        const cursor = before ?? after;
        const place = cursor === undefined ? undefined : placeOf(transcript, cursor);

        if (!place || before !== undefined) {
          const { entries, start = 0, end } = await pageBefore(transcript, place?.offset ?? size, limit);
          return {
            entries: lines.weave(id, transcript, entries, { from: start && start + 1, to: place?.offset }),
            before: start > 0 ? `${name}:${start}` : undefined,
            after: `${name}:${end}:${lines.lastSeq(id)}`,
            restarted: (cursor !== undefined && !place) || undefined,
          };
        }

        const { entries, end } = await pageAfter(transcript, place.offset, limit);
        // Lines are handed over once the transcript has been read to its end, so none comes before its place.
        const isWhole = entries.length < limit;
        const page = {
          entries: isWhole ? lines.weave(id, transcript, entries, { afterSeq: place.seq }) : entries,
          after: `${name}:${end}:${isWhole ? lines.lastSeq(id) : place.seq}`,
        };
        if (page.entries.length > 0 || Date.now() >= deadline) return page;
        after = page.after;
      }
    },

    'agent.search': startSearch(parts),

    async 'agent.export'({ id }) {
      const { title, provider } = records.get(id);
      const sections = [`# ${title}`];
      for await (const { entries } of transcriptOf(id).forward(0))
        sections.push(...entries.map((entry) => markdownOf(entry, provider)));
      return { text: `${sections.join('\n\n')}\n` };
    },
  };
}
