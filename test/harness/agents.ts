import { expect } from 'vitest';
import type { Skerry } from './skerry.ts';

/** Launches an agent in the sandbox's project, and gives what a test does with it most. */
export async function launch(skerry: Skerry, options = {}) {
  const { id, terminalId } = await skerry.call('agent.launch', { provider: 'claude', cwd: skerry.project, ...options });
  const record = async () => (await skerry.call('agent.list', {})).agents.find((agent) => agent.id === id);
  const status = async () => (await record()).status;
  const items = async () => (await skerry.call('inbox.list', {})).items.filter((item) => item.agentId === id);
  const wait = () => skerry.call('agent.wait', { id });

  return {
    id,
    terminalId,
    record,
    status,
    items,
    wait,
    send: (text: string) => skerry.call('agent.send', { id, text }),
    type: (data: string) => skerry.call('terminal.write', { id: terminalId, data }),
    shows: (text: string) => expect.poll(() => skerry.read(terminalId)).toContain(text),
    becomes: (wanted: string) => expect.poll(status).toBe(wanted),
    /** Waits until it needs the person, and returns its one item. */
    async request() {
      expect(await wait()).toMatchObject({ status: 'needs-you' });
      const open = await items();
      expect(open).toHaveLength(1);
      return open[0];
    },
    /** Waits for its turn to end well, and returns the reply. */
    async reply() {
      expect(await wait()).toMatchObject({ status: 'idle', timedOut: false });
      return (await skerry.call('agent.result', { id })).text;
    },
  };
}
