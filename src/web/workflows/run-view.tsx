/** A run's phases, agents, failures and cost. It is the same on its card and in the island. */
import './run.css';
import { Check, Circle, X } from 'lucide-react';
import { visible } from '../../contract/visible.ts';
import type { Run, Step } from '../../contract/workflow.ts';
import { usageText } from '../chat/usage.ts';
import { byId, useSession, useWorkspace } from '../session/session.ts';
import { useReply } from '../session/use-reply.ts';
import { useSubmit } from '../session/use-submit.ts';
import { Problem } from '../ui/prose.tsx';
import { AGENT_LOOKS, Status, type Look } from '../ui/status.tsx';

const MAX_RESULT_CHARS = 20_000;

const LOOKS: Record<Run['status'], Look> = {
  running: { word: 'Running', shape: Circle, solid: true, tone: 'working' },
  done: { word: 'Done', shape: Check, tone: 'calm' },
  failed: { word: 'Failed', shape: X, tone: 'failed' },
};

const VERBS = { running: 'Cancel the run', done: 'Run what has changed', failed: 'Resume' };

export const runLook = ({ status, active }: Run) =>
  status === 'running' && active.some(({ asks }) => asks) ? AGENT_LOOKS['needs-you'] : LOOKS[status];

/** Such as "Review · 3 of 5 · 1 failed · $0.42". */
export function runSummary({ phases, tokens, costUsd, status }: Run) {
  const sum = (name: 'steps' | 'done' | 'failed') => phases.reduce((total, phase) => total + phase[name], 0);
  const phase =
    status === 'running' &&
    phases.length > 1 &&
    phases.findLast(({ steps, done, failed }) => done + failed < steps)?.title;
  const parts = [
    phase,
    sum('steps') > 0 ? `${sum('done')} of ${sum('steps')}` : 'No steps',
    sum('failed') > 0 && `${sum('failed')} failed`,
    usageText({ tokens, costUsd }),
  ];
  return parts.filter(Boolean).join(' · ');
}

type Links = { visit: (agentId: string) => void };

function StepRow({ step: { label, agentId = '', asks, error }, visit }: { step: Step } & Links) {
  const status = useWorkspace(({ agents }) => (asks ? 'needs-you' : byId(agents, agentId)?.status));
  const open = asks ? undefined : status && (() => visit(agentId));
  return (
    <li>
      <button className="run-step" disabled={!open} title={error} onClick={open}>
        <span className="truncate">{visible(label)}</span>
        <span className="problem truncate">{visible(error ?? '')}</span>
        {error === undefined && status && <Status look={AGENT_LOOKS[status]} />}
      </button>
    </li>
  );
}

function Result({ id }: { id: string }) {
  const result = useReply('workflow.result', { id, limit: 0 })?.result;
  if (result === undefined) return null;
  const text = typeof result === 'string' ? result : JSON.stringify(result, undefined, 2);
  const rest = text.length > MAX_RESULT_CHARS ? `\n[skerry workflow result ${id} has the rest]` : '';
  return <pre className="request-text">{visible(text.slice(0, MAX_RESULT_CHARS)) + rest}</pre>;
}

export function RunView({ run, ...links }: { run: Run } & Links) {
  const { id, status, phases, active, failures, log, error } = run;
  const { call } = useSession();
  const { busy, error: problem, submit } = useSubmit();
  const action = status === 'running' ? 'workflow.cancel' : 'workflow.resume';

  return (
    <div className="run nowheel">
      <ul className="run-phases" aria-label="Phases">
        {phases.map(({ title, steps, done, failed }) => (
          <li key={title} className="run-phase">
            <span className="truncate">{visible(title)}</span>
            <progress max={steps} value={done + failed} aria-label={title} />
            <span className="dim">
              {done} of {steps} {failed > 0 && <span className="problem">· {failed} failed</span>}
            </span>
          </li>
        ))}
      </ul>
      <ul aria-label="Steps">
        {[...active, ...failures].map((step, index) => (
          <StepRow key={index} step={step} {...links} />
        ))}
      </ul>
      {log.length > 0 && <pre className="dim">{visible(log.slice(-5).join('\n'))}</pre>}
      {status === 'done' && <Result id={id} />}
      <Problem text={problem ?? error} />
      <div className="actions">
        <button className="button" aria-disabled={busy} onClick={() => submit(() => call(action, { id }))}>
          {VERBS[status]}
        </button>
      </div>
    </div>
  );
}
