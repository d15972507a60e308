import { MiniMap } from '@xyflow/react';
import { useWorkspace } from '../session/session.ts';
import { AGENT_LOOKS, terminalLook } from '../ui/status.tsx';
import { isDrawing } from './arrangement.ts';
import { useDesk } from './desk.ts';

export function Minimap() {
  const { camera } = useDesk();
  const scale = useWorkspace(({ settings }) => settings.uiScale);
  const classes = useWorkspace(({ agents, terminals, cards }) =>
    Object.fromEntries([
      ...agents.map(({ id, status }) => [id, AGENT_LOOKS[status].tone] as const),
      ...terminals.map((terminal) => [terminal.id, terminalLook(terminal).tone] as const),
      ...cards.filter(isDrawing).map(({ id, kind, colour }) => [id, `of-${kind} hue-${colour}`] as const),
    ]),
  );
  return (
    <MiniMap
      className="panel"
      position="bottom-left"
      ariaLabel="Minimap"
      width={176 * scale}
      height={112 * scale}
      pannable
      zoomable
      onClick={(_, point) => camera.centreOn(point)}
      nodeBorderRadius={24}
      maskStrokeWidth={1}
      nodeClassName={({ id }) => classes[id] ?? ''}
    />
  );
}
