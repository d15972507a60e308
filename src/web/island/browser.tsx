import '../cards/browser/browser.css';
import { useState, type CSSProperties } from 'react';
import type { Place } from '../../contract/card.ts';
import { BROWSER_TRIM } from '../../contract/limits.ts';
import { visible } from '../../contract/visible.ts';
import { TabView, titleOf } from '../cards/browser/tab-view.tsx';
import { byId, useWorkspace } from '../session/session.ts';

/** What the island leaves for the page, below the two bars. */
const ROOM = { width: 662, height: 334 };

/** A page has the size that its card gives it, so here it is shrunk to fit. */
function fit(card: Place) {
  const [width, height] = [card.width - BROWSER_TRIM.width, card.height - BROWSER_TRIM.height];
  const scale = Math.min(1, ROOM.width / width, ROOM.height / height);
  return { '--page-width': `${width}px`, '--page-height': `${height}px`, '--page-scale': scale } as CSSProperties;
}

/** A small view of one of the shared browser's tabs. */
export function Browser() {
  const tabs = useWorkspace((workspace) => workspace.tabs.filter(({ cardId }) => cardId));
  const [chosen, choose] = useState('');
  const shown = byId(tabs, chosen) ?? tabs.at(-1);
  const card = useWorkspace(({ cards }) => byId(cards, shown?.cardId ?? ''));
  if (!shown || !card) return <p className="island-empty">No tab is open now.</p>;
  return (
    <div className="island-screen" style={fit(card)}>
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
