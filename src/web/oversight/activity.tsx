import './oversight.css';
import { Dialog } from '@base-ui/react/dialog';
import { useState } from 'react';
import type { Workspace } from '../../client/mirror.ts';
import type { ListedRow } from '../../contract/activity.ts';
import type { Output } from '../../contract/registry.ts';
import { visible } from '../../contract/visible.ts';
import { byId, useSession, useShortPath, useWorkspace } from '../session/session.ts';
import { useLoaded } from '../session/use-loaded.ts';
import { Modal } from '../ui/modal.tsx';
import { Problem } from '../ui/prose.tsx';

const PAGE_ROWS = 100;

const TIME = new Intl.DateTimeFormat(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

const PERIODS = { 'Any time': '', 'Last hour': '60', 'Last day': '1440' };

/** What an id stands for, for as long as that exists. */
function titleOf({ agents, terminals, desktops, tabs, runs }: Workspace, id: string) {
  const titled = byId(agents, id) ?? byId(terminals, id) ?? byId(desktops, id) ?? byId(tabs, id)?.showing;
  return titled?.title || byId(runs, id)?.name;
}

function Row({ row: { at, by, name, session, action, steps, target = '', asker, outcome, rule } }: { row: ListedRow }) {
  const short = useShortPath();
  const [title, what] = useWorkspace((workspace) => [titleOf(workspace, by), titleOf(workspace, target)]);
  const person = name ? `${name}, as you` : 'You';
  const time = new Date(at);
  return (
    <tr>
      <td title={time.toLocaleString()}>{TIME.format(time)}</td>
      <td title={session ? `Its session: ${session}` : by}>
        {visible(by === 'person' ? person : (title ?? name ?? by))}
      </td>
      <td className="mono">{steps ? `${action} (${steps})` : action}</td>
      <td title={target}>{visible(asker ? `A request from ${asker}` : (what ?? short(target)))}</td>
      <td className={outcome === 'begun' ? 'dim' : 'problem'}>
        {[outcome !== 'begun' && outcome.toLowerCase().replace('_', ' '), rule].filter(Boolean).join(': ')}
      </td>
    </tr>
  );
}

export function Activity({ onClose }: { onClose: () => void }) {
  const { attempt } = useSession();
  const agents = useWorkspace((workspace) => workspace.agents);
  const [filters, setFilters] = useState({ by: '', action: '', minutes: '', refused: false, before: 0 });
  const [check, setCheck] = useState<Output<'activity.verify'>>();
  const { by, action, minutes, refused, before } = filters;
  const filter = (change: Partial<typeof filters>) => setFilters({ ...filters, before: 0, ...change });
  const { output: page, error } = useLoaded('activity.list', {
    by: by || undefined,
    action: action.trim() || undefined,
    minutes: Number(minutes) || undefined,
    before: before || undefined,
    refused,
    limit: PAGE_ROWS,
  });

  return (
    <Modal title="Activity" wide onClose={onClose}>
      <div className="activity-filters">
        <select className="input" aria-label="Who" value={by} onChange={({ target }) => filter({ by: target.value })}>
          <option value="">Anyone</option>
          <option value="person">You</option>
          {agents.map(({ id, title }) => (
            <option key={id} value={id}>
              {visible(title)}
            </option>
          ))}
        </select>
        <input
          className="input"
          aria-label="Action"
          placeholder="Action, such as terminal"
          maxLength={100}
          value={action}
          onChange={({ target }) => filter({ action: target.value })}
        />
        <select
          className="input"
          aria-label="When"
          value={minutes}
          onChange={({ target }) => filter({ minutes: target.value })}
        >
          {Object.entries(PERIODS).map(([label, value]) => (
            <option key={label} value={value}>
              {label}
            </option>
          ))}
        </select>
        <label>
          <input type="checkbox" checked={refused} onChange={({ target }) => filter({ refused: target.checked })} />{' '}
          Refused only
        </label>
      </div>
      {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- So that the keyboard can scroll it. */}
      <div className="activity" tabIndex={0}>
        <table>
          <thead>
            <tr>
              {['When', 'Who', 'Action', 'On', 'Refusal'].map((heading) => (
                <th key={heading}>{heading}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {page?.rows.map((row) => (
              <Row key={row.seq} row={row} />
            ))}
          </tbody>
        </table>
        {page?.rows.length === 0 && <p className="dim">Nothing is recorded that fits these filters.</p>}
        <Problem text={error} />
      </div>
      <div className="actions">
        <output className={check?.problem ? 'problem' : 'dim'}>
          {check && (check.problem ?? `All ${check.rows} rows are intact.`)}
        </output>
        <button className="button" onClick={() => void attempt('activity.verify', {}).then(setCheck)}>
          Verify
        </button>
        {before > 0 && (
          <button className="button" onClick={() => filter({})}>
            Newest
          </button>
        )}
        {page?.more && (
          <button className="button" onClick={() => filter({ before: page.rows.at(-1)?.seq })}>
            Earlier
          </button>
        )}
        <Dialog.Close className="button">Close</Dialog.Close>
      </div>
    </Modal>
  );
}
