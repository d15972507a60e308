import { expect, onTestFinished, test } from 'vitest';
import { openDemo } from '../demo/workspace.ts';

test('the demo is labelled, and its agent really fixes the fault once it is allowed to', async () => {
  const { skerry, close } = await openDemo();
  onTestFinished(close);
  const { notice, agents } = await skerry.call('workspace.state', {});
  expect(notice).toContain('scripted model');

  const [{ id }] = agents;
  while ((await skerry.call('agent.wait', { id })).status === 'needs-you') {
    const item = (await skerry.call('inbox.list', {})).items.find(({ agentId }) => agentId === id);
    await skerry.call('inbox.answer', { id: item.id, answer: 'allow' });
  }
  expect((await skerry.call('agent.result', { id })).text).toContain('all the tests pass');
});
