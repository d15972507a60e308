import { visible } from '../../contract/visible.ts';
import { shortPath, table } from '../format.ts';
import type { Replies } from './index.ts';

export const oversightReplies: Replies = {
  'activity.list': ({ rows, more }) =>
    table(
      ['SEQ', 'TIME', 'BY', 'ACTION', 'TARGET', ''],
      rows.map(({ seq, at, by, name, session, action, steps, target, asker, outcome, rule }) => [
        seq,
        new Date(at).toLocaleString(),
        name ? `${by} (${[name, session].filter(Boolean).join(' ')})` : by,
        steps ? `${action} (${steps})` : action,
        asker ? `${target} (from ${asker})` : target && shortPath(target),
        [outcome !== 'begun' && outcome, rule].filter(Boolean).join(' '),
      ]),
      'Nothing is recorded.',
    ) + (more ? `\nFor earlier rows, add --before ${rows.at(-1)?.seq}.` : ''),
  'activity.verify': ({ rows, problem }) => problem ?? `All ${rows} rows are intact.`,
  'control.resume': () => 'Agents may act again. They go on when you write to them.',
  'control.stop': () => 'All agents are stopped. `skerry control resume` lifts this.',
  'guard.check': ({ verdict, rule, reason }) => (rule ? `${verdict} (${rule}): ${visible(reason ?? '')}` : verdict),
  'guard.list': ({ allowances }) =>
    table(
      ['ID', 'PROJECT', 'ALWAYS ALLOWED'],
      allowances.map(({ id, project, title }) => [id, shortPath(project), title]),
      'Nothing is always allowed.',
    ),
};
