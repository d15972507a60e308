import { call } from './daemon-address.ts';
import { report, shortPath, table, type Json } from './format.ts';

export async function printStatus(options: Json) {
  const [daemon, { agents, terminals, items, stopped }] = await Promise.all([
    call('daemon.status', {}),
    call('workspace.state', {}),
  ]);
  const counts = {
    agents: agents.filter(({ running }) => running).length,
    working: agents.filter((agent) => agent.status === 'working').length,
    terminals: terminals.filter((terminal) => terminal.status === 'running' && !terminal.agentId).length,
    items: items.length,
  };
  const rows = [
    ['Skerry', `${daemon.version}, running at ${daemon.url}`],
    ['Home', shortPath(daemon.home)],
    ['Processes', `daemon ${daemon.pid}, keeper ${daemon.keeperPid}`],
    [
      'Agents',
      stopped
        ? { text: 'all stopped; `skerry control resume` lifts this', colour: 'red' as const }
        : `${counts.agents} running, ${counts.working} working`,
    ],
    ['Terminals', `${counts.terminals} running`],
    [
      'Inbox',
      counts.items > 0
        ? { text: `${counts.items} waiting for you; see \`skerry inbox list\``, colour: 'yellow' as const }
        : 'empty',
    ],
  ];
  report(options, { ...daemon, ...counts, stopped }, table([], rows));
}
