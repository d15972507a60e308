/** A run's progress in the person's terminal, a line for each thing that changes. Ctrl+C leaves the run going. */
import { visible } from '../contract/visible.ts';
import type { Run } from '../contract/workflow.ts';
import { call } from './daemon-address.ts';
import { paint } from './format.ts';

/** Each is a key and its text. A key is printed once. */
function linesOf({ phases, active, failures, log, tokens, costUsd }: Run) {
  const cost = [tokens && `${tokens} tokens`, costUsd && `$${costUsd.toFixed(2)}`].filter(Boolean).join(', ');
  return [
    ...log.map((line) => [`log ${line}`, paint('dim', visible(line))]),
    ...active.flatMap(({ label, agentId }) =>
      agentId ? [[agentId, `${paint('green', '●')} ${visible(label)}  ${paint('dim', agentId)}`]] : [],
    ),
    ...active
      .filter(({ asks }) => asks)
      .map(({ label }) => [
        `asks ${label}`,
        `${paint('yellow', '◆')} ${visible(label)}  ${paint('dim', 'skerry inbox list')}`,
      ]),
    ...failures.map(({ label, error = '', agentId }) => [
      `failed ${agentId} ${label}`,
      paint('red', visible(`✕ ${label}: ${error}`)),
    ]),
    ...phases.map(({ title, steps, done, failed }) => {
      const text = `${visible(title)}: ${done} of ${steps}${failed ? `, ${failed} failed` : ''}`;
      return [text, `${paint('bold', text)}  ${paint('dim', cost)}`];
    }),
  ];
}

export async function followRun(id: string) {
  const printed = new Set<string | undefined>();
  const { seq, runs } = await call('workspace.state', {});
  let since = seq;
  for (let run = runs.find((each) => each.id === id); run;) {
    for (const [key, line] of linesOf(run)) {
      if (!printed.has(key)) process.stderr.write(`${line}\n`);
      printed.add(key);
    }
    if (run.status !== 'running') break;
    const { events, latest } = await call('event.wait', { since, all: true });
    since = latest;
    for (const event of events) if (event.type === 'workflow.changed' && event.run.id === id) run = event.run;
  }
  return call('workflow.wait', { id });
}
