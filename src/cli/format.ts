/** Text for a person's terminal. Whatever came from an agent or a program is made inert first. */
import { homedir } from 'node:os';
import type { Command } from 'commander';
import { eastAsianWidth } from 'get-east-asian-width';
import type { AgentStatus } from '../contract/agent.ts';
import { visible } from '../contract/visible.ts';

const COLOURS = { dim: 2, bold: 1, red: 31, green: 32, yellow: 33 };
type Colour = keyof typeof COLOURS;

type Styled = { text: string; colour?: Colour; isLoose?: boolean };
export type Cell = string | number | undefined | Styled;

/** Text that may be cut short, so that its row fits on one line of a terminal. */
export const loose = (text = '') => ({ text, isLoose: true });

const MIN_LOOSE_CHARS = 12;

export function paint(colour: Colour | undefined, text: string) {
  return colour && process.stdout.isTTY && process.stdout.hasColors() ? `\x1b[${COLOURS[colour]}m${text}\x1b[0m` : text;
}

const STATUSES: Record<AgentStatus, [string, Colour?]> = {
  'needs-you': ['◆', 'yellow'],
  working: ['●', 'green'],
  failed: ['✕', 'red'],
  idle: ['○'],
  starting: ['◌', 'dim'],
  limited: ['◷'],
  done: ['✓', 'dim'],
  unknown: ['?', 'dim'],
};

export function statusCell(status: AgentStatus) {
  const [shape, colour] = STATUSES[status];
  return { text: `${shape} ${status}`, colour };
}

export const shortPath = (path: string) =>
  `${path}/`.startsWith(`${homedir()}/`) ? `~${path.slice(homedir().length)}` : path;

const cellsOf = (character: string) => eastAsianWidth(character.codePointAt(0) ?? 0);
const widthOf = (text: string) => Array.from(text).reduce((sum, character) => sum + cellsOf(character), 0);

function cut(text: string, width: number) {
  let room = width - 1;
  return `${Array.from(text)
    .filter((character) => (room -= cellsOf(character)) >= 0)
    .join('')}…`;
}

/** Takes from the widest of the loose columns until the table fits. */
function narrow(widths: number[], looseColumns: number[]) {
  const room = process.stdout.isTTY ? process.stdout.columns : 0;
  for (let excess = widths.reduce((sum, width) => sum + width + 2, -2) - room; room && excess > 0; excess--) {
    const widest = looseColumns.toSorted((a, b) => (widths[b] ?? 0) - (widths[a] ?? 0))[0] ?? -1;
    const width = widths[widest] ?? 0;
    if (width <= MIN_LOOSE_CHARS) return;
    widths[widest] = width - 1;
  }
}

export function table(headings: string[], rows: Cell[][], whenEmpty = '') {
  if (rows.length === 0) return whenEmpty;
  const head = headings.length > 0 ? [headings.map((text) => ({ text, colour: 'dim' as const }))] : [];
  const cells = [...head, ...rows].map((row) =>
    row.map((cell: Cell) => {
      const { text, colour, isLoose }: Styled = typeof cell === 'object' ? cell : { text: String(cell ?? '') };
      return { text: visible(text).replaceAll(/\s*\n\s*/g, ' '), colour, isLoose };
    }),
  );
  const widths: number[] = [];
  for (const row of cells)
    row.forEach(({ text }, column) => (widths[column] = Math.max(widths[column] ?? 0, widthOf(text))));
  narrow(widths, cells.at(-1)?.flatMap(({ isLoose }, column) => (isLoose ? column : [])) ?? []);

  function fit({ text, colour }: Styled, column: number) {
    const width = widths[column] ?? 0;
    const shown = widthOf(text) > width ? cut(text, width) : text;
    return paint(colour, shown) + ' '.repeat(width - widthOf(shown));
  }
  return cells.map((row) => row.map(fit).join('  ').trimEnd()).join('\n');
}

export const indent = (text: string) => text.replaceAll(/^/gm, '    ');

export function print(text: string) {
  if (text) process.stdout.write(`${text}\n`);
}

export type Json = { json?: boolean };

export const jsonCommand = (parent: Command, name: string, description: string) =>
  parent.command(name).description(description).option('--json', 'Print the result as JSON');

export const report = ({ json }: Json, reply: object, text: string) => print(json ? JSON.stringify(reply) : text);

export async function confirm(question: string) {
  const { createInterface } = await import('node:readline/promises');
  const prompt = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await prompt.question(`${question} [y/N] `);
  prompt.close();
  return /^y(es)?$/i.test(answer.trim());
}
