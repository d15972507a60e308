/** Stop all and Resume. Every view has these. */
import './oversight.css';
import { OctagonX } from 'lucide-react';
import { useSession, useWorkspace } from '../session/session.ts';

export function StopAll() {
  const { attempt } = useSession();
  const stopped = useWorkspace((workspace) => workspace.stopped);
  // It stays in its place, so that a second click in a hurry does not lift the stop.
  return (
    <button
      className="button stop-all"
      aria-disabled={Boolean(stopped)}
      onClick={() => void attempt('control.stop', {})}
    >
      {stopped ? 'Stopped' : 'Stop all'}
    </button>
  );
}

export function Stopped() {
  const { attempt } = useSession();
  const stopped = useWorkspace((workspace) => workspace.stopped);
  return (
    stopped && (
      <div className="stopped panel" role="alert">
        <OctagonX size={16} />
        <span>
          <strong>All agents are stopped.</strong> Their tool calls and changes are refused.
        </span>
        <button className="button primary" onClick={() => void attempt('control.resume', {})}>
          Resume
        </button>
      </div>
    )
  );
}
