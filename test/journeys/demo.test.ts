import { expect, onTestFinished, test } from 'vitest';
import { NOTICE_TEXT } from '../demo/visitor.ts';
import { openDemo } from '../demo/workspace.ts';

test('the demo is labelled, and its agents really fix their faults once they are allowed to', async () => {
  const { skerry, close } = await openDemo();
  onTestFinished(close);
  const { notice, agents } = await skerry.call('workspace.state', {});
  expect(notice).toContain('scripted model');

  async function outcomeOf(title: string) {
    const { id } = agents.find((agent) => agent.title === title);
    while ((await skerry.call('agent.wait', { id })).status === 'needs-you') {
      const item = (await skerry.call('inbox.list', {})).items.find(({ agentId }) => agentId === id);
      await skerry.call('inbox.answer', { id: item.id, answer: 'allow' });
    }
    return (await skerry.call('agent.result', { id })).text;
  }
  expect(await Promise.all(['Fix checkout total', 'Cart wording'].map(outcomeOf))).toEqual([
    expect.stringContaining('all the tests pass'),
    expect.stringContaining('"1 item" now'),
  ]);

  const [run] = (await skerry.call('workflow.list', {})).runs;
  const question = (await skerry.call('inbox.list', {})).items.find(({ asker }) => asker === run.name);
  await skerry.call('inbox.answer', { id: question.id, answer: 'Review it' });
  expect((await skerry.call('workflow.wait', { id: run.id })).result).toContain('an empty cart');

  const asked = async () => (await skerry.call('inbox.list', {})).items.find(({ asker }) => asker.includes('the hub'));
  await expect.poll(asked).toBeDefined();
  await skerry.call('inbox.answer', { id: (await asked()).id, answer: 'allow' });
  const [{ id }] = (await skerry.call('desktop.list', {})).desktops;
  await expect
    .poll(async () => (await skerry.call('desktop.look', { id })).view)
    .toContain(JSON.stringify(NOTICE_TEXT));
});
