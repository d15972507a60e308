/** Syntax highlighting. Its grammars are large, so this loads after the diff is on the screen. */
import { common, createLowlight } from 'lowlight';
import type { Line } from './lines.ts';

export type Token = { text: string; className?: string };

/** More would hold the page up. */
const MAX_CHARS = 200_000;

const lowlight = createLowlight(common);

type Node = ReturnType<typeof lowlight.highlight>['children'][number];

function tokensOf(node: Node, className?: string): Token[] {
  if (node.type === 'text') return [{ text: node.value, className }];
  if (node.type !== 'element') return [];
  return node.children.flatMap((child) => tokensOf(child, [node.properties.className].flat().join(' ')));
}

/** Each side of each hunk is read as one text, since a string or a comment may span lines. */
export function highlight(path: string, lines: Line[]) {
  const language = path.split(/[./]/).at(-1) ?? '';
  const found = new Map<Line, Token[]>();
  if (!lowlight.registered(language) || lines.reduce((sum, { text }) => sum + text.length, 0) > MAX_CHARS) return found;

  const hunks: Line[][] = [[]];
  for (const line of lines) {
    if (line.kind === 'heading') hunks.push([]);
    else hunks.at(-1)?.push(line);
  }
  const sides = hunks.flatMap((hunk) => (['old', 'new'] as const).map((side) => hunk.filter((line) => line[side])));
  for (const side of sides) {
    const rows: Token[][] = [[]];
    const { children } = lowlight.highlight(language, side.map(({ text }) => text).join('\n'));
    for (const { text, className } of children.flatMap((child) => tokensOf(child))) {
      for (const [at, part] of text.split('\n').entries()) {
        if (at > 0) rows.push([]);
        rows.at(-1)?.push({ text: part, className });
      }
    }
    side.forEach((line, at) => found.set(line, rows[at] ?? []));
  }
  return found;
}
