/** Whether the last daemon ended cleanly. If not, the person and the lead are told what survived, and why if that is known. */
import type { Agent } from '../../contract/agent.ts';
import type { Terminal } from '../../contract/terminal.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { causeOfEnd, type Life } from './cause.ts';

const count = (number: number, noun: string) => `${number} ${noun}${number === 1 ? '' : 's'}`;

function survivors(isNewKeeper: boolean, agents: Agent[], terminals: Terminal[]) {
  if (isNewKeeper)
    return 'Its agents and terminals ended with it. Their conversations, history and queued messages are kept, and those set to be restored are starting again.';
  const running = [
    count(agents.filter((agent) => agent.running).length, 'agent'),
    count(terminals.filter(({ status, agentId }) => status === 'running' && !agentId).length, 'terminal'),
  ];
  return `${running.join(' and ')} ran on, and the inbox and queued messages are kept.`;
}

type Parts = { agents: () => Agent[]; terminals: () => Terminal[]; announce: (text: string) => void };

/** Returns the function that marks this daemon's end as clean. */
export function startLife({ db, home, keeper, log }: Kernel, { agents, terminals, announce }: Parts) {
  const last = db.get<Life>('SELECT pid, startedAt FROM life');
  db.put('life', { id: 1, pid: process.pid, startedAt: Date.now() });

  if (last) {
    const survived = survivors(keeper.isNew, agents(), terminals());
    causeOfEnd(last, home, keeper.isNew)
      .then((cause) => announce(`Skerry restarted after an unclean stop: ${cause}. ${survived}`))
      .catch((error: unknown) => log.error('The unclean stop could not be announced', error));
  }
  // A full disk must not keep the daemon from ending.
  return () => void db.surely(() => db.run('DELETE FROM life'));
}
