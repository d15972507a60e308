import '@xyflow/react/dist/base.css';
import './board.css';
import { Background, MiniMap, ReactFlow, useViewportStore, type Node } from '@xyflow/react';
import { useState, type CSSProperties, type ReactNode, type SyntheticEvent } from 'react';
import { useStore } from 'zustand';
import type { Card } from '../../contract/card.ts';
import { useWorkspace } from '../session/session.ts';
import { AGENT_LOOKS, terminalLook } from '../ui/status.tsx';
import { useArrangement } from './arrangement.ts';
import { FAR_ZOOM, MAX_ZOOM, MIN_ZOOM, rememberCamera, rememberedCamera } from './camera.ts';
import { NODE_TYPES } from './card-node.tsx';

const DOT_GAP = 24;

function nodeOf({ id, kind, x, y, width, height, z }: Card): Node {
  return {
    id,
    type: kind,
    position: { x, y },
    width,
    height,
    measured: { width, height },
    zIndex: z,
    dragHandle: '.card-grip',
    data: {},
  };
}

/** Tells the cards, through CSS alone, when they are seen from afar. */
function Distance({ children }: { children: ReactNode }) {
  const zoom = useViewportStore(({ transform }) => (transform[2] < FAR_ZOOM ? transform[2] : undefined));
  return (
    <div className="board" data-far={zoom && ''} style={{ '--zoom': zoom } as CSSProperties}>
      {children}
    </div>
  );
}

/** The dots thin out with distance, and keep their size. */
function Ground() {
  const zoom = useViewportStore(({ transform }) => transform[2]);
  return <Background gap={DOT_GAP * 2 ** Math.max(0, Math.floor(-Math.log2(zoom)))} size={2 / zoom} />;
}

function Overview() {
  const tones = useWorkspace(({ agents, terminals }) =>
    Object.fromEntries([
      ...agents.map(({ id, status }) => [id, AGENT_LOOKS[status].tone] as const),
      ...terminals.map((terminal) => [terminal.id, terminalLook(terminal).tone] as const),
    ]),
  );
  return (
    <MiniMap
      className="panel"
      position="bottom-left"
      ariaLabel="Minimap"
      width={176}
      height={112}
      pannable
      zoomable
      nodeBorderRadius={24}
      maskStrokeWidth={1}
      nodeClassName={({ id }) => tones[id] ?? ''}
    />
  );
}

/** The plane that cards lie on. `onShow` asks for a card to be brought into view. */
export function Board({ onShow, onReady }: { onShow: (id: string) => void; onReady: () => void }) {
  const { store, draft, place, raise } = useArrangement();
  const cards = useWorkspace((workspace) => workspace.cards);
  const drafts = useStore(store, (state) => state.drafts);
  const [start] = useState(rememberedCamera);

  const front = Math.max(0, ...cards.map(({ z }) => z)) + 1;
  const nodes = cards.map((card) => nodeOf(drafts[card.id] ? { ...card, ...drafts[card.id], z: front } : card));

  /** Calls `act` for an event in a card, if it came from an element that matches `selector`. */
  const inCard =
    (selector: string, act: (id: string) => void) =>
    ({ target }: SyntheticEvent) => {
      const id =
        target instanceof Element && target.closest(selector)?.closest<HTMLElement>('.react-flow__node')?.dataset.id;
      if (id) act(id);
    };

  return (
    <Distance>
      <ReactFlow
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        onInit={onReady}
        onNodeDrag={(_, { id, position }) => draft(id, position)}
        onNodeDragStop={(_, { id, position }) => void place(id, position)}
        onPointerDownCapture={inCard('*', raise)}
        onDoubleClick={inCard('.card-grip', onShow)}
        onKeyUp={(event) => event.key === 'Tab' && inCard('.card:focus', onShow)(event)}
        onPaneClick={() => document.querySelector<HTMLElement>('.card :focus, .card:focus')?.blur()}
        defaultViewport={start}
        onMoveEnd={(_, camera) => rememberCamera(camera)}
        minZoom={MIN_ZOOM}
        maxZoom={MAX_ZOOM}
        panOnScroll
        panOnScrollSpeed={1}
        zoomOnDoubleClick={false}
        // Every key belongs to the cards.
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        panActivationKeyCode={null}
        zoomActivationKeyCode={null}
        disableKeyboardA11y
        nodesFocusable={false}
        elementsSelectable={false}
        proOptions={{ hideAttribution: true }}
      >
        <Ground />
        {cards.length > 0 && <Overview />}
      </ReactFlow>
    </Distance>
  );
}
