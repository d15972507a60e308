/** The replies about environments and review, for people. */
import { visible } from '../../contract/visible.ts';
import { loose, paint, shortPath, table } from '../format.ts';
import type { Replies } from './index.ts';

const colourOf = (line: string) => ({ '+': 'green', '-': 'red', '@': 'dim', d: 'bold' } as const)[line.charAt(0)];

const commitText = ({ commit }: { commit: string }) => commit;

export const reviewReplies: Replies = {
  'environment.list': ({ environments }) =>
    table(
      ['ID', 'KIND', 'WHERE', 'AGENT', 'PORTS', 'FOLDER'],
      environments.map(({ id, kind, label, agentId = 'none', ports, folder }) => [
        id,
        kind,
        label,
        agentId,
        ports && `${ports.first}-${ports.last}`,
        folder && shortPath(folder),
      ]),
      'No environments. Make one with `skerry agent launch claude --environment worktree`.',
    ),
  'environment.inspect': ({ unsaved }) => visible(unsaved.join('\n')) || 'It holds no work that would be lost.',
  'review.list': ({ reviews }) =>
    table(
      ['AGENT', 'TITLE', 'FILES', 'LINES', 'BEHIND', 'TRIAL', 'COLLIDES WITH'],
      reviews.map(({ id, title, files, added, removed, behind, trial, collisions }) => [
        id,
        loose(title),
        files,
        `+${added} -${removed}`,
        behind || '',
        trial,
        collisions.map(({ agentId, paths }) => `${agentId} in ${paths.join(', ')}`).join('; '),
      ]),
      'No agent works in a git repository.',
    ),
  'review.files': ({ files }) =>
    table(
      [],
      files.map(({ change, path, oldPath, added, removed, opaque }) => [
        change,
        oldPath ? `${oldPath} → ${path}` : path,
        opaque ?? `+${added} -${removed}`,
      ]),
      'No changes.',
    ),
  'review.diff': ({ text }) =>
    (process.stdout.isTTY
      ? visible(text || 'No changes.').replaceAll(/^.+/gm, (line) => paint(colourOf(line), line))
      : text
    ).replace(/\n$/, ''),
  'review.turns': ({ turns }) =>
    table(
      ['TURN', 'TIME', 'REPLY', ''],
      turns.map(({ turn, at, summary, undone }) => [
        turn,
        new Date(at).toLocaleString(),
        summary,
        undone ? 'undone' : '',
      ]),
      'No turn has changed a file.',
    ),
  'review.commit': commitText,
  'review.merge': commitText,
  'review.rebase': commitText,
  'trial.start': ({ agents }) =>
    table(
      [],
      agents.map(({ id, provider, cwd }) => [id, provider, shortPath(cwd)]),
    ),
};
