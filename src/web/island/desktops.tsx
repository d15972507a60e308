import { useState } from 'react';
import { visible } from '../../contract/visible.ts';
import { DesktopScreen } from '../cards/desktop/screen.tsx';
import { byId, useWorkspace } from '../session/session.ts';

/** A small view of one of the agents' desktops. */
export function Desktops() {
  const desktops = useWorkspace((workspace) => workspace.desktops);
  const [chosen, choose] = useState('');
  const shown = byId(desktops, chosen) ?? desktops.findLast(({ status }) => status === 'running') ?? desktops[0];
  if (!shown) return <p className="island-empty">No agent has a desktop now.</p>;
  return (
    <>
      <div className="island-tabs">
        <div role="tablist" aria-label="Desktops">
          {desktops.map(({ id, title }) => (
            <button
              key={id}
              className={id === shown.id ? 'button primary' : 'button'}
              role="tab"
              aria-selected={id === shown.id}
              onClick={() => choose(id)}
            >
              <span className="truncate">{visible(title)}</span>
            </button>
          ))}
        </div>
      </div>
      <div className="island-screen">
        <DesktopScreen key={shown.id} id={shown.id} />
      </div>
    </>
  );
}
