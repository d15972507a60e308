import '../cards/browser/browser.css';
import { useState } from 'react';
import { visible } from '../../contract/visible.ts';
import { TabView, titleOf } from '../cards/browser/tab-view.tsx';
import { byId, useWorkspace } from '../session/session.ts';

/** A small view of one of the shared browser's tabs. */
export function Browser() {
  const tabs = useWorkspace((workspace) => workspace.tabs.filter(({ cardId }) => cardId));
  const [chosen, choose] = useState('');
  const shown = byId(tabs, chosen) ?? tabs.at(-1);
  if (!shown) return <p className="island-empty">No tab is open now.</p>;
  return (
    <div className="island-screen">
      <TabView key={shown.id} tab={shown}>
        <ul className="browser-tabs" aria-label="Tabs">
          {tabs.map((tab) => (
            <li key={tab.id} aria-current={tab === shown}>
              <button className="truncate" onClick={() => choose(tab.id)}>
                {visible(titleOf(tab))}
              </button>
            </li>
          ))}
        </ul>
      </TabView>
    </div>
  );
}
