import { NodeResizer, type NodeProps, type ResizeParams } from '@xyflow/react';
import { memo } from 'react';
import { useStore } from 'zustand';
import { CARD_MAX, CARD_MIN } from '../../contract/limits.ts';
import { AgentCard } from '../cards/agent-card.tsx';
import { TerminalCard } from '../cards/terminal-card.tsx';
import { useArrangement } from './arrangement.ts';

const boxOf = ({ x, y, width, height }: ResizeParams) => ({ x, y, width, height });

function Placed({ id, type }: NodeProps) {
  const { store, draft, place, cue } = useArrangement();
  const cued = useStore(store, (state) => (state.cued?.id === id ? state.cued.cue : undefined));
  const Body = type === 'agent' ? AgentCard : TerminalCard;

  return (
    <>
      <Body id={id} cue={cued} />
      <NodeResizer
        minWidth={CARD_MIN.width}
        minHeight={CARD_MIN.height}
        maxWidth={CARD_MAX}
        maxHeight={CARD_MAX}
        onResize={(_, box) => draft(id, boxOf(box))}
        onResizeEnd={(_, box) => void place(id, boxOf(box)).then(() => cue(id, 'resized'))}
      />
    </>
  );
}

/** Its box is the canvas's business, so moving a card renders nothing in it. */
const CardNode = memo(Placed, (before, after) => before.id === after.id);

export const NODE_TYPES = { agent: CardNode, terminal: CardNode };
