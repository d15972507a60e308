import type { Output } from '../../contract/registry.ts';
import { loose, shortPath, table } from '../format.ts';
import type { Replies } from './index.ts';

export const terminalsText = ({ terminals }: Output<'terminal.list'>) =>
  table(
    ['ID', 'STATUS', 'PID', 'TITLE', 'FOLDER'],
    terminals.map(({ id, status, exitCode, pid, title, cwd }) => [
      id,
      `${status} ${exitCode ?? ''}`.trim(),
      pid,
      loose(title),
      loose(shortPath(cwd)),
    ]),
    'No terminals. Open one with `skerry terminal open`.',
  );

function waitedText({ timedOut, found, exitCode }: Output<'terminal.wait'>) {
  if (timedOut) return 'The time ran out.';
  if (found) return 'The text appeared.';
  const exited = exitCode === undefined ? 'The program exited' : `The program exited with ${exitCode}`;
  return found === false ? `${exited}, and the text never appeared.` : `${exited}.`;
}

export const matchesText = ({ matches, more }: { matches: { id: string; text: string }[]; more: boolean }) =>
  table(
    [],
    matches.map(({ id, text }) => [{ text: id, colour: 'dim' }, text]),
    'No matches.',
  ) + (more ? '\nThere are more; raise --limit.' : '');

export const terminalReplies: Replies = {
  'terminal.list': terminalsText,
  'terminal.open': ({ id }) => id,
  'terminal.read': ({ text }) => text,
  'terminal.search': matchesText,
  'terminal.wait': waitedText,
};
