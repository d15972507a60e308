/** Finding words in agents' conversations. Each is indexed when a turn ends, and when it is searched. */
import type { Fields } from '../../contract/registry.ts';
import type { Call } from '../../kernel/handlers.ts';
import { BLOCK_BYTES, patternFor, type Source } from '../../kernel/search-index.ts';
import type { Parts } from './parts.ts';
import type { AgentRecord } from './records.ts';
import type { Transcript } from './transcripts.ts';

const EXCERPT_CHARS = 120;

/** A block is whole lines, and its state names the conversation. */
const sourceOf = (transcript: Transcript): Source => ({
  start: 0,
  end: transcript.size,
  async read(start) {
    let [end, text] = [start, ''];
    for await (const line of transcript.forward(start)) {
      text += line.entries.map((entry) => entry.text).join('\n');
      if ((end = line.end) - start >= BLOCK_BYTES) break;
    }
    return { end, text, state: transcript.name };
  },
});

export function startSearch({ kernel: { events, masker, searchIndex }, records, transcripts }: Parts) {
  /** The agent may have moved on to another conversation, or its CLI may have cut the file short. */
  function isIndexOf(id: string, { name, size }: Transcript) {
    const { state = name, end = 0 } = searchIndex.newest(id) ?? {};
    return state === name && end <= size;
  }

  function index(id: string) {
    function open() {
      const transcript = transcripts.of(records.get(id));
      if (!isIndexOf(id, transcript)) searchIndex.forget(id);
      return sourceOf(transcript);
    }
    searchIndex.update(id, open, () => records.find(id) !== undefined);
  }

  events.subscribe((event) => event.type === 'agent.finished' && index(event.id));
  events.derive((change) => change.type === 'agent.removed' && searchIndex.forget(change.id));

  /** The entries that may hold `needle`, newest first. */
  async function* candidates(agent: AgentRecord, needle: string) {
    const transcript = transcripts.of(agent);
    const { indexedTo, blocks } = isIndexOf(agent.id, transcript)
      ? searchIndex.narrow(agent.id, transcript.size, needle)
      : { indexedTo: 0, blocks: [] };
    const rest = indexedTo < transcript.size ? [{ start: indexedTo, end: transcript.size }] : [];
    if (rest.length > 0) index(agent.id);
    // How JSON writes anything but these differs from one CLI to the next.
    const plain = needle
      .toLowerCase()
      .split(/[^a-z\d _.-]/)
      .reduce((a, b) => (b.length > a.length ? b : a));
    for (const { start, end } of [...rest, ...blocks])
      for await (const { entries } of transcript.backward(end, start, (line) => line.toLowerCase().includes(plain)))
        yield* entries.toReversed();
  }

  return async function search({ query, id: only, limit }: Fields<'agent.search'>, { caller, signal }: Call) {
    const pattern = patternFor(query);
    const matches = [];
    for (const agent of only === undefined ? records.all().toReversed() : [records.get(only)]) {
      signal.throwIfAborted();
      for await (const { id: entryId, type, text: whole } of candidates(agent, query)) {
        // Masked before it is searched and cut, or a match would give a secret away.
        const text = caller.kind === 'person' ? whole : masker.mask(whole);
        const at = text.search(pattern);
        if (at < 0) continue;
        if (matches.length === limit) return { matches, more: true };
        const excerpt = text.slice(Math.max(0, at - EXCERPT_CHARS), at + query.length + EXCERPT_CHARS);
        matches.push({ id: agent.id, entryId, type, text: excerpt });
      }
    }
    return { matches, more: false };
  };
}
