import {
  Check,
  Circle,
  CircleDashed,
  CircleQuestionMark,
  Diamond,
  Pause,
  Play,
  Square,
  X,
  type LucideIcon,
} from 'lucide-react';
import type { Agent, AgentStatus } from '../../contract/agent.ts';
import type { Terminal } from '../../contract/terminal.ts';

/** A status has a shape and a word, so that its colour is never the only sign. */
export type Look = {
  word: string;
  /** After a number above one, where that changes the word. */
  plural?: string;
  shape: LucideIcon;
  solid?: boolean;
  tone: 'needs-you' | 'working' | 'failed' | 'calm';
};

/** From the most pressing to the least. */
export const AGENT_LOOKS: Record<AgentStatus, Look> = {
  'needs-you': { word: 'Needs you', plural: 'need you', shape: Diamond, solid: true, tone: 'needs-you' },
  failed: { word: 'Failed', shape: X, tone: 'failed' },
  limited: { word: 'Limited', shape: Pause, solid: true, tone: 'calm' },
  working: { word: 'Working', shape: Circle, solid: true, tone: 'working' },
  starting: { word: 'Starting', shape: CircleDashed, tone: 'calm' },
  idle: { word: 'Idle', shape: Circle, tone: 'calm' },
  done: { word: 'Done', shape: Check, tone: 'calm' },
  unknown: { word: 'Unknown', shape: CircleQuestionMark, tone: 'calm' },
};

const URGENCY = Object.keys(AGENT_LOOKS);

export const byUrgency = (agents: Agent[]) =>
  agents.toSorted((a, b) => URGENCY.indexOf(a.status) - URGENCY.indexOf(b.status));

export function terminalLook({ status, exitCode }: Terminal): Look {
  if (status === 'running') return { word: 'Running', shape: Play, tone: 'calm' };
  if (exitCode) return { word: `Exited ${exitCode}`, shape: X, tone: 'failed' };
  return { word: exitCode === 0 ? 'Exited 0' : 'Ended', shape: Square, tone: 'calm' };
}

export const StatusShape = ({ look: { shape: Shape, solid }, label }: { look: Look; label?: string }) => (
  <Shape fill={solid ? 'currentColor' : 'none'} strokeWidth={solid ? 1 : 3.5} {...(label && { 'aria-label': label })} />
);

export function Status({ look, count }: { look: Look; count?: number }) {
  const { word, plural, tone } = look;
  return (
    <span className="status" data-tone={tone}>
      <StatusShape look={look} />
      {count === undefined ? word : `${count} ${(count > 1 && plural) || word.toLowerCase()}`}
    </span>
  );
}
