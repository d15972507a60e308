import type { Output } from '../../contract/registry.ts';
import { visible } from '../../contract/visible.ts';
import { paint, shortPath, statusCell, table } from '../format.ts';
import type { Replies } from './index.ts';

function outcomeText({ status, result, error }: Omit<Output<'workflow.wait'>, 'timedOut'>) {
  if (status !== 'done')
    return error === undefined ? 'It is still running.' : paint('red', visible(`It failed: ${error}`));
  return visible(typeof result === 'string' ? result : (JSON.stringify(result, undefined, 2) ?? 'Done.'));
}

export const runsText = ({ runs }: Output<'workflow.list'>) =>
  table(
    ['ID', 'STATUS', 'NAME', 'STEPS', 'TOKENS', ''],
    runs.map(({ id, status, name, phases, active, tokens, dryRun, error }) => [
      id,
      active.some(({ asks }) => asks) ? statusCell('needs-you') : status,
      name,
      phases.map(({ done, steps }) => `${done}/${steps}`).join(' '),
      tokens,
      error ?? (dryRun && 'dry run'),
    ]),
    'No runs. Start one with `skerry workflow run FILE`.',
  );

export const workflowReplies: Replies = {
  'workflow.run': ({ id, view }) => visible(view ?? id),
  'workflow.start': ({ id }) => id,
  'workflow.wait': outcomeText,
  'workflow.result': (reply) =>
    [
      table(
        ['PHASE', 'STEP', 'AGENT', ''],
        reply.steps.map(({ phase, label, agentId, error }) => [phase, label, agentId, error]),
      ),
      reply.more && 'There are more steps; add --from.',
      outcomeText(reply),
    ]
      .filter(Boolean)
      .join('\n\n'),
  'workflow.list': runsText,
  'app.list': ({ apps }) =>
    table(
      ['ID', 'STATUS', 'TITLE', 'URL', 'FOLDER'],
      apps.map(({ id, status, title, url, folder }) => [id, status, title, url, shortPath(folder)]),
      'No apps. Make one with `skerry app create NAME`.',
    ),
};
