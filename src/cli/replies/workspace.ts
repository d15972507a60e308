import type { Output } from '../../contract/registry.ts';
import { visible } from '../../contract/visible.ts';
import { paint, shortPath, table } from '../format.ts';
import { agentsText } from './agents.ts';
import { itemsText } from './inbox.ts';
import type { Replies } from './index.ts';
import { terminalsText } from './terminals.ts';
import { runsText } from './workflows.ts';

const screensText = ({ tabs, desktops }: Output<'workspace.state'>) =>
  table(
    ['ID', 'KIND', 'STATUS', 'SHOWS'],
    [
      ...tabs.map(({ id, status, showing }) => [id, 'tab', status, showing?.url]),
      ...desktops.map(({ id, status, title }) => [id, 'desktop', status, title]),
    ],
    '',
  );

function stateText(state: Output<'workspace.state'>) {
  const terminals = state.terminals.filter(({ agentId }) => !agentId);
  const parts = [
    agentsText(state),
    terminals.length > 0 && terminalsText({ terminals }),
    screensText(state),
    state.runs.length > 0 && runsText(state),
    itemsText(state),
  ];
  return parts.filter(Boolean).join('\n\n');
}

export const workspaceReplies: Replies = {
  'workspace.guide': ({ view }) => view,
  'workspace.state': stateText,
  'event.wait': ({ events, latest }) =>
    table(
      ['SEQ', 'TIME', 'EVENT', ''],
      events.flatMap((event) => {
        const stamp = [event.seq, new Date(event.at).toLocaleTimeString()];
        return event.type === 'moment'
          ? event.signals.map(({ trigger, text }) => [...stamp, trigger, text])
          : [[...stamp, event.type, event.by]];
      }),
      `No events after ${latest}.`,
    ),
  'folder.complete': ({ paths }) => visible(paths.join('\n')),
  'folder.list': ({ folders }) =>
    table(
      ['FOLDER', 'PROFILE'],
      folders.map(({ path, profile }) => [shortPath(path), profile]),
      'No project is open. Open one with `skerry folder open`.',
    ),
  'settings.get': ({ path, settings, problems }) =>
    [
      table(
        [],
        Object.entries(settings).map(([key, value]) => [key, JSON.stringify(value)]),
      ),
      ...problems.map(({ message }) => paint('yellow', visible(message))),
      `Change one with \`skerry settings set KEY VALUE\`, or edit ${shortPath(path)}.`,
    ].join('\n\n'),
};
