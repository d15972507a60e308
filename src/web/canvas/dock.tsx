import { useViewportStore } from '@xyflow/react';
import { Maximize, Minus, Plus } from 'lucide-react';
import type { Providers } from '../launch/providers.tsx';
import { useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { Mark } from '../ui/mark.tsx';
import type { Camera } from './camera.ts';

export type Starters = { providers: Providers; onNewAgent: (provider?: string) => void; onNewTerminal: () => void };

export function Dock({ providers, onNewAgent, onNewTerminal }: Starters) {
  return (
    <nav className="dock panel" aria-label="Dock">
      <button className="button primary" onClick={() => onNewAgent()}>
        <Plus size={15} /> New agent
      </button>
      {providers.installed.map(({ id, name }) => (
        <button key={id} className="button" aria-label={name} onClick={() => onNewAgent(id)}>
          <Mark of={id} /> <span className="dock-name">{name}</span>
        </button>
      ))}
      <button className="button" aria-label="Terminal" onClick={onNewTerminal}>
        <Mark of="terminal" /> <span className="dock-name">Terminal</span>
      </button>
    </nav>
  );
}

export function ZoomControls({ camera }: { camera: Camera }) {
  const percent = useViewportStore(({ transform }) => Math.round(transform[2] * 100));
  const cards = useWorkspace((workspace) => workspace.cards);
  return (
    <nav className="zoom panel" aria-label="Zoom">
      <IconButton icon={Minus} label="Zoom out" onClick={camera.zoomOut} />
      <button className="button quiet" title="Zoom to 100%" onClick={camera.actualSize}>
        {percent}%
      </button>
      <IconButton icon={Plus} label="Zoom in" onClick={camera.zoomIn} />
      <IconButton icon={Maximize} label="Show all cards" onClick={() => camera.showAll(cards)} />
    </nav>
  );
}
