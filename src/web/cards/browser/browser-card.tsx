/** A window of Skerry's browser. Which of its tabs is in front is this view's own business. */
import './browser.css';
import { Circle, CircleDashed, Moon, Plus, Trash2, X } from 'lucide-react';
import { useEffect, useRef, useState } from 'react';
import type { Tab } from '../../../contract/browser.ts';
import { visible } from '../../../contract/visible.ts';
import { byId, useSession, useWorkspace } from '../../session/session.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import type { Look } from '../../ui/status.tsx';
import { CardFrame } from '../card-frame.tsx';
import { CardMenu } from '../card-menu.tsx';
import type { CardProps } from '../cue.ts';
import { hostOf, TabView, titleOf, type TabHandle } from './tab-view.tsx';

const LOOKS: Record<Tab['status'], Look> = {
  asleep: { word: 'Asleep', shape: Moon, tone: 'calm' },
  loading: { word: 'Loading', shape: CircleDashed, tone: 'calm' },
  ready: { word: 'Ready', shape: Circle, tone: 'calm' },
  crashed: { word: 'Crashed', shape: X, tone: 'failed' },
};

export function BrowserCard({ id, cue }: CardProps) {
  const { attempt } = useSession();
  const tabs = useWorkspace((workspace) => workspace.tabs.filter(({ cardId }) => cardId === id));
  const newest = tabs.at(-1);
  // A tab that is opened later comes to the front.
  const [choice, setChoice] = useState<{ id: string; among?: string }>();
  const tab = tabs.find((each) => each.id === choice?.id && choice.among === newest?.id) ?? newest;
  const opener = useWorkspace(({ agents }) => tab && byId(agents, tab.owner)?.title);
  const view = useRef<TabHandle>(null);

  useEffect(() => {
    if (cue && cue.type !== 'resized') view.current?.focus();
  }, [cue]);
  if (!tab) return null;

  const close = (closed: Tab) => attempt('browser.close', { id: closed.id });
  const warning = `This closes ${tabs.length === 1 ? 'its tab' : `its ${tabs.length} tabs`}. You stay signed in.`;

  return (
    <CardFrame
      mark="browser"
      title={titleOf(tab)}
      facts={opener ? [{ text: `Opened by ${opener}` }] : []}
      look={LOOKS[tab.status]}
      step={hostOf(tab)}
      menu={
        <CardMenu
          title={titleOf(tab)}
          verbs={[{ name: 'Remove', icon: Trash2, warning, run: () => Promise.all(tabs.map(close)) }]}
        />
      }
      onEnter={() => view.current?.focus()}
    >
      <TabView key={tab.id} tab={tab} ref={view}>
        <ul className="browser-tabs nowheel" aria-label="Tabs">
          {tabs.map((each) => (
            <li key={each.id} aria-current={each === tab}>
              <button
                className="truncate"
                title={visible(each.showing.url)}
                onClick={() => setChoice({ id: each.id, among: newest?.id })}
              >
                {visible(titleOf(each))}
              </button>
              <IconButton icon={X} label={`Close ${visible(titleOf(each))}`} onClick={() => void close(each)} />
            </li>
          ))}
        </ul>
        <IconButton
          icon={Plus}
          label="New tab"
          onClick={() => void attempt('browser.open', { url: 'about:blank', beside: tab.id })}
        />
      </TabView>
    </CardFrame>
  );
}
