/** A conversation is a JSONL file: the CLI's own, or one that Skerry keeps for a CLI that has none. */
import { appendFileSync, mkdirSync, rmSync, statSync } from 'node:fs';
import { open, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Happening, type Entry } from '../../contract/transcript.ts';
import type { Home } from '../../platform/home.ts';
import { hashOf } from '../../platform/secrets.ts';
import { transcriptOf } from './confinement.ts';
import { linesBackward, linesForward, rowOf, type Line } from './jsonl.ts';
import type { Provider } from './provider.ts';
import type { AgentRecord } from './records.ts';

const readOwnRow = (row: unknown) => [Happening.safeParse(row).data ?? []].flat();

export function createTranscripts(home: Home, providerOf: (id: string) => Provider | undefined) {
  const folderOf = (id: string) => join(home.private, 'transcripts', id);
  const ownPath = ({ id, memo }: AgentRecord) => join(folderOf(id), `${hashOf(memo.conversation ?? '')}.jsonl`);

  /** The conversation as it stands now. `name` differs for every conversation; `size` is 0 before it has begun. */
  function of(agent: AgentRecord) {
    const readRow = providerOf(agent.provider)?.readRow;
    const path = readRow ? (transcriptOf(agent) ?? '') : ownPath(agent);
    const stat = statSync(path, { throwIfNoEntry: false });
    const size = stat?.isFile() ? stat.size : 0;

    async function* read(lines: (file: FileHandle) => AsyncIterable<Line>, mayMatter?: (text: string) => boolean) {
      if (size === 0) return;
      const file = await open(path);
      try {
        for await (const line of lines(file)) {
          if (mayMatter?.(line.text) === false) continue;
          const entries = (readRow ?? readOwnRow)(rowOf(line)).map((each, index): Entry => ({
            id: `${line.start}.${index}`,
            ...each,
          }));
          yield { start: line.start, end: line.end, entries };
        }
      } finally {
        await file.close();
      }
    }

    return {
      name: hashOf(path).slice(0, 8),
      size,
      forward: (from: number) => read((file) => linesForward(file, from, size)),
      /** Back to `from`, where a line begins. `mayMatter` spares parsing the lines that it refuses. */
      backward: (until: number, from = 0, mayMatter?: (text: string) => boolean) =>
        read((file) => linesBackward(file, until, from), mayMatter),
    };
  }

  return {
    of,
    folderOf,
    append(agent: AgentRecord, happenings: Happening[]) {
      mkdirSync(dirname(ownPath(agent)), { recursive: true });
      appendFileSync(ownPath(agent), happenings.map((each) => `${JSON.stringify(each)}\n`).join(''));
    },
    /** A CLI's own transcripts are never touched. */
    forget: (id: string) => rmSync(folderOf(id), { recursive: true, force: true }),
  };
}

export type Transcripts = ReturnType<typeof createTranscripts>;
export type Transcript = ReturnType<Transcripts['of']>;
