import { useEffect, useState } from 'react';
import type { ActivityRow } from '../../../contract/activity.ts';
import { visible } from '../../../contract/visible.ts';
import { byId, useSession, useWorkspace } from '../../session/session.ts';

/** The activity record has no events of its own. */
const REFRESH_MS = 2000;
const SHOWN_ROWS = 8;

/** Who did what here: the last change, and those before it on request. */
export function RecentActs({ id }: { id: string }) {
  const { call } = useSession();
  const agents = useWorkspace((workspace) => workspace.agents);
  const [rows, setRows] = useState<ActivityRow[]>([]);

  useEffect(() => {
    const refresh = () =>
      document.hidden ||
      void call('activity.list', { target: id, limit: SHOWN_ROWS }).then(
        (reply) => setRows((shown) => (shown[0]?.seq === reply.rows[0]?.seq ? shown : reply.rows)),
        () => undefined,
      );
    refresh();
    const timer = setInterval(refresh, REFRESH_MS);
    return () => clearInterval(timer);
  }, [call, id]);

  const [last, ...earlier] = rows.map(({ seq, at, by, name, action, steps, outcome }) => {
    const who = name ?? byId(agents, by)?.title ?? (by === 'person' ? 'You' : by);
    const what = `${steps ?? action.replace('desktop.', '')}${outcome === 'begun' ? '' : ` (${outcome})`}`;
    return { seq, text: `${new Date(at).toLocaleTimeString()} · ${visible(who)} · ${what}` };
  });

  return (
    <details className="desktop-acts nodrag" hidden={!last}>
      <summary className="truncate">{last?.text}</summary>
      <ol className="panel" aria-label="Earlier activity">
        {earlier.toReversed().map(({ seq, text }) => (
          <li key={seq} className="truncate">
            {text}
          </li>
        ))}
      </ol>
    </details>
  );
}
