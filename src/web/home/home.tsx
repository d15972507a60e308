/** Home: the panel of widgets that stays in sight wherever the canvas is. */
import './home.css';
import { ChevronDown, LayoutDashboard, Plus } from 'lucide-react';
import type { CSSProperties } from 'react';
import { useStore } from 'zustand';
import type { Item } from '../../contract/inbox.ts';
import { HOME_GRID } from '../../contract/limits.ts';
import { visible } from '../../contract/visible.ts';
import { useDesk } from '../canvas/desk.ts';
import { Requests } from '../inbox/request.tsx';
import type { Providers } from '../launch/providers.tsx';
import { byId, useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { AGENT_LOOKS, Status } from '../ui/status.tsx';
import { clamp, COLUMN_PX, useLayout } from './layout.ts';
import { Sizer, Tile } from './tile.tsx';
import { Time, useWidgets } from './widgets.tsx';

/** What waits for the person and has no card to be shown on. */
const useCardlessItems = () =>
  useWorkspace(({ items, agents }) => items.filter(({ agentId = '' }) => !byId(agents, agentId)));

const askerOf = ({ asker }: Item) => (
  <h2>
    <span className="truncate">{visible(asker)}</span>
    <Status look={AGENT_LOOKS['needs-you']} />
  </h2>
);

function CardlessRequests() {
  const items = useCardlessItems();
  return (
    items.length > 0 && (
      <div className="home-request panel">
        <Requests items={items} heading={askerOf} />
      </div>
    )
  );
}

export function Home({ providers }: { providers: Providers }) {
  const { panels } = useDesk();
  const state = useStore(panels, ({ home }) => home);
  const layout = useLayout();
  const { columns, widgets } = layout;
  const become = (home: typeof state) => () => panels.setState({ home });
  const arranging = state === 'arranging';
  const has = (kind: string) => widgets.some((widget) => widget.kind === kind);
  const offers = useWidgets();
  const missing = Object.entries(offers).filter(([kind]) => !has(kind));

  return (
    <aside
      className="home"
      aria-label="Home"
      tabIndex={-1}
      data-state={state}
      style={{ '--columns': columns, '--column': `${COLUMN_PX}px` } as CSSProperties}
    >
      <div className="home-panel panel" data-own-keys={arranging || undefined}>
        <header>
          <button
            className="home-title"
            aria-expanded={state !== 'folded'}
            onClick={become(state === 'folded' ? 'open' : 'folded')}
          >
            Home <ChevronDown size={14} />
          </button>
          {state === 'open' && !has('clock') && <Time />}
          {state === 'open' && <IconButton icon={LayoutDashboard} label="Arrange Home" onClick={become('arranging')} />}
          {arranging && (
            <button ref={focusOnce} className="button primary" onClick={become('open')}>
              Done
            </button>
          )}
        </header>
        {state !== 'folded' && (
          <div className="home-grid">
            {widgets.map((widget) => {
              const { name = '', Body } = offers[widget.kind] ?? {};
              return (
                Body && (
                  <Tile key={widget.kind} name={name} widget={widget} layout={layout} arranging={arranging}>
                    <Body providers={providers} kind={widget.kind} />
                  </Tile>
                )
              );
            })}
          </div>
        )}
        {arranging && (
          <footer>
            {missing.map(([kind, offer]) => (
              <button
                key={kind}
                className="button"
                aria-label={`Add ${offer.name}`}
                onClick={() => layout.save({ widgets: [...widgets, { kind, columns: offer.columns }] })}
              >
                <Plus size={13} /> {offer.name}
              </button>
            ))}
            <p className="dim">Drag a widget or a corner, or use the arrow keys on it.</p>
            <Sizer
              label="Resize Home"
              layout={layout}
              changeFor={(by) => ({ columns: clamp(columns + by.x, HOME_GRID.minColumns, HOME_GRID.maxColumns) })}
            />
          </footer>
        )}
      </div>
      <CardlessRequests />
    </aside>
  );
}

const focusOnce = (button: HTMLElement | null) => button?.focus();
