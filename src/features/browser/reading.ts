/** Reads a tab, through all its frames, into the lines of an outline. */
import { RANK, type Part, type Reading, type Scope } from '../../contract/browser-page.ts';
import { failureOf } from '../../contract/errors.ts';
import { controlText, plainText } from '../../contract/outline.ts';
import type { Document } from './documents.ts';
import type { LivePage } from './live-page.ts';

/** A frame that hangs must not take its page with it. */
const FRAME_MS = 1500;
const MAX_FRAME_DEPTH = 6;
const MAX_FRAMES = 40;

/** A page may go through a few redirects while it is read. */
const ATTEMPTS = 4;

export type Outline = Omit<Reading, 'lines' | 'unopened'> & {
  lines: { text: string; rank: number }[];
  document: Document;
};

/** With `asText`, a control is only its name. */
export function lineOf(live: LivePage, document: Document, parts: Part[], asText = false) {
  const texts = parts.map((part) => {
    if (typeof part === 'string') return part;
    if (asText) return part.role === 'link' ? part.name : ` ${part.name} ${part.value ?? ''} `;
    return { control: controlText({ ...part, ref: live.documents.refOf(document, part.node) }) };
  });
  // Neighbouring texts are joined first, since together they could spell a control.
  let [line, text] = ['', ''];
  for (const each of [...texts, { control: '' }]) {
    if (typeof each === 'string') {
      text += each;
      continue;
    }
    line = `${line} ${plainText(text).replaceAll(/ +/g, ' ').trim()}`.trim() + ` ${each.control}`;
    text = '';
  }
  return line.trim().replace(/^(?:\| ?)+/, '');
}

async function readOnce(live: LivePage, scope: Scope, asText: boolean): Promise<Outline> {
  let frames = 0;

  async function read(document: Document, depth: number): Promise<Outline> {
    const reading = await document.read(scope);
    const inner = await Promise.all(
      reading.lines.map(async ({ frame }) =>
        frame === undefined || depth >= MAX_FRAME_DEPTH || ++frames > MAX_FRAMES
          ? undefined
          : live
              .answer(
                live.documents.inFrame(document, frame).then((child) => read(child, depth + 1)),
                FRAME_MS,
              )
              .catch(() => undefined),
      ),
    );
    const lines = reading.lines.flatMap(({ rank, parts, frame }, index) => {
      if (frame === undefined) return { rank, text: lineOf(live, document, parts, asText) };
      const framed = inner[index]?.lines ?? [{ rank: RANK.onScreen, text: '(A frame that could not be read)' }];
      return framed.map((line) => ({ ...line, rank: Math.max(rank, line.rank) }));
    });
    return {
      document,
      title: reading.title,
      lines: lines.filter(({ text }) => text),
      cut: reading.cut ?? inner.find((outline) => outline?.cut)?.cut,
      secrets: [reading, ...inner].flatMap((each) => each?.secrets ?? []),
    };
  }
  return read(await live.documents.top(), 0);
}

export async function readOutline(live: LivePage, scope: Scope = {}, asText = false) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await live.answer(readOnce(live, scope, asText));
    } catch (error) {
      if (attempt === ATTEMPTS || !['STALE', 'INTERNAL'].includes(failureOf(error).code)) throw error;
    }
  }
}
