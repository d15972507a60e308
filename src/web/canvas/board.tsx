import '@xyflow/react/dist/base.css';
import './board.css';
import { ReactFlow, useViewportStore, ViewportPortal, type Node } from '@xyflow/react';
import { useState, type CSSProperties, type ReactNode } from 'react';
import { useStore } from 'zustand';
import type { Card } from '../../contract/card.ts';
import { useWorkspace } from '../session/session.ts';
import { FAR_ZOOM, MAX_ZOOM, MIN_ZOOM, rememberedCamera } from './camera.ts';
import { NODE_TYPES } from './card-node.tsx';
import { useDesk } from './desk.ts';
import { Lineage } from './lineage.tsx';
import { Minimap } from './minimap.tsx';
import { boardEvents } from './pointer.ts';

const DOT_GAP = 24;

/** Regions are ground, so they keep their order beneath every card. What is being moved is above the rest. */
const LAYER = 2 ** 28;

const NO_DATA = {};

/** An unchanged card keeps its node, so that the canvas has nothing to do for it. */
function createNodes() {
  const nodes = new WeakMap<Card, Node>();
  return (card: Card, selected: boolean, lifted: boolean) => {
    const { id, kind, x, y, width, height, z } = card;
    const className = selected ? 'chosen' : '';
    const known = nodes.get(card);
    if (known?.className === className) return known;
    const layer = lifted ? 2 * LAYER : LAYER;
    const node = {
      id,
      type: kind,
      position: { x, y },
      width,
      height,
      measured: { width, height },
      zIndex: kind === 'region' ? z : z + layer,
      className,
      dragHandle: '.card-grip',
      data: NO_DATA,
    };
    nodes.set(card, node);
    return node;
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

/** The dots thin out with distance, and keep their size. Panning only slides them, so nothing is painted again. */
function Ground() {
  const [x, y, zoom] = useViewportStore(({ transform }) => transform);
  const gap = DOT_GAP * zoom * 2 ** Math.max(0, Math.floor(-Math.log2(zoom)));
  return (
    <div className="ground" style={{ '--gap': `${gap}px`, translate: `${x % gap}px ${y % gap}px` } as CSSProperties} />
  );
}

function Guides() {
  const { arrangement, camera } = useDesk();
  const guides = useStore(arrangement.store, (state) => state.guides);
  return (
    <ViewportPortal>
      {guides.map(({ x, y, width, height }, index) => (
        <div
          key={index}
          className={width && height ? 'guide band' : 'guide'}
          style={{ left: x, top: y, width, height, '--zoom': camera.zoom() } as CSSProperties}
        />
      ))}
    </ViewportPortal>
  );
}

/** The plane that cards lie on. */
export function Board() {
  const desk = useDesk();
  const { arrangement, camera, gestures } = desk;
  const cards = useWorkspace((workspace) => workspace.cards);
  const reversed = useWorkspace(({ settings }) => settings.scrollDirection === 'reversed');
  const drafts = useStore(arrangement.store, (state) => state.drafts);
  const selected = useStore(arrangement.store, (state) => state.selected);
  const [start] = useState(rememberedCamera);
  const [nodeOf] = useState(createNodes);
  const [events] = useState(() => boardEvents(desk));
  // The minimap draws in this order.
  const ordered = cards.toSorted((a, b) => Number(b.kind === 'region') - Number(a.kind === 'region'));

  return (
    <Distance>
      <ReactFlow
        nodes={ordered.map((card) => nodeOf(drafts.get(card.id) ?? card, selected.has(card.id), drafts.has(card.id)))}
        nodeTypes={NODE_TYPES}
        {...events}
        onInit={() => start ?? camera.showAll(cards, { atOnce: true })}
        nodeDragThreshold={0}
        onNodeDragStop={gestures.end}
        defaultViewport={start}
        onMoveEnd={camera.onRest}
        minZoom={MIN_ZOOM}
        maxZoom={MAX_ZOOM}
        panOnScroll
        panOnScrollSpeed={reversed ? -1 : 1}
        zoomOnDoubleClick={false}
        // Keys and selection belong to the commands.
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
        <Lineage />
        <Guides />
        {cards.length > 0 && <Minimap />}
      </ReactFlow>
    </Distance>
  );
}
