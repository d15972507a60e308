import { useImperativeHandle, useRef, type ReactNode, type Ref } from 'react';
import type { Agent } from '../../contract/agent.ts';
import { Composer } from '../chat/composer.tsx';
import { Transcript } from '../chat/transcript.tsx';
import type { Sought } from '../chat/use-sought.ts';
import type { TerminalHandle } from './terminal/terminal-view.tsx';

type Props = { agent: Agent; sought?: Sought; ref: Ref<TerminalHandle>; children: ReactNode };

/** An agent's card as a chat, in place of its terminal. `children` come between the conversation and the composer. */
export function AgentChat({ agent, sought, ref, children }: Props) {
  const composer = useRef<HTMLTextAreaElement>(null);
  useImperativeHandle(
    ref,
    () => ({ focus: () => composer.current?.focus({ preventScroll: true }), claim: () => undefined }),
    [],
  );

  return (
    <div className="card-chat" ref={keepWheel}>
      <Transcript agent={agent} sought={sought} />
      {children}
      {agent.running && agent.status !== 'unknown' && <Composer agent={agent} ref={composer} />}
    </div>
  );
}

/** As with a terminal, the wheel is the chat's only while it has focus, and a pinch is always the canvas's. */
function keepWheel(element: HTMLDivElement) {
  const onWheel = (event: WheelEvent) => element.matches(':focus-within') && !event.ctrlKey && event.stopPropagation();
  element.addEventListener('wheel', onWheel, { passive: true });
  return () => element.removeEventListener('wheel', onWheel);
}
