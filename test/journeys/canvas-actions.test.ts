/** The canvas as programs and agents use it, with no page. */
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { launch } from '../harness/agents.ts';
import { test } from '../harness/fixtures.ts';

const cardsOf = async (skerry) =>
  Object.fromEntries((await skerry.call('card.list', {})).cards.map((card) => [card.id, card]));

test("a card lands in its project's region, which grows for it and then carries it", async ({ skerry }) => {
  for (const folder of ['.git', 'src']) mkdirSync(join(skerry.project, folder));
  const first = await skerry.call('terminal.open', { cwd: skerry.project });
  await skerry.call('card.place', { id: first.id, x: 5000, y: 5000 });
  const region = await skerry.json('region', 'add', 'shop', first.id);
  const second = await skerry.call('terminal.open', { cwd: join(skerry.project, 'src') });
  const stranger = await skerry.call('terminal.open', { cwd: skerry.userHome });
  expect((await skerry.call('region.list', {})).regions).toMatchObject([
    { name: 'shop', cards: [first.id, second.id] },
  ]);

  const before = await cardsOf(skerry);
  await skerry.call('card.place', { id: region.id, x: before[region.id].x + 100 });
  const after = await cardsOf(skerry);
  expect([first, second, stranger].map(({ id }) => after[id].x - before[id].x)).toEqual([100, 100, 0]);

  const places = [
    { id: first.id, x: 0 },
    { id: second.id, width: 10 },
  ];
  await expect(skerry.call('card.place', { places })).rejects.toThrow('from 320 by 200');
  expect(await cardsOf(skerry)).toEqual(after);
});

test('an agent adds notes and places cards, and leaves the notes of others alone', async ({ skerry }) => {
  const agent = skerry.as(
    (await skerry.call('link.create', { name: 'Helper', profile: 'ask', cwd: skerry.project })).token,
  );
  const terminal = await skerry.call('terminal.open', {});
  const mine = await skerry.json('note', 'add', 'Mine');
  const its = await agent('note.add', { text: 'Its', near: terminal.id });

  await agent('note.edit', { id: its.id, colour: 'pink' });
  await agent('card.place', {
    places: [
      { id: terminal.id, x: -2000 },
      { id: its.id, x: -3000 },
    ],
  });
  await agent('note.remove', its);
  await agent('note.restore', its);
  for (const action of ['note.edit', 'note.remove', 'card.place'])
    await expect(agent(action, mine)).rejects.toMatchObject({ code: 'FORBIDDEN' });
  expect((await skerry.call('note.list', {})).notes).toMatchObject([
    { text: 'Mine' },
    { text: 'Its', colour: 'pink', x: -3000 },
  ]);
});

test('notes that are not to be kept outlive a crash, and not a quit', async ({ skerry }) => {
  const kinds = async () => Object.values(await cardsOf(skerry)).map(({ kind }) => kind);
  const quitAndStart = () => skerry.cli('quit', '--yes').then(skerry.start);
  await skerry.call('note.add', { text: 'For today' });
  await skerry.call('region.add', { name: 'Work' });
  await skerry.call('settings.set', { key: 'keepNotes', value: false });
  await skerry.crash();
  expect(await kinds()).toEqual(['note', 'region']);
  await quitAndStart();
  expect(await kinds()).toEqual(['region']);
  await skerry.call('settings.set', { key: 'keepRegions', value: false });
  await quitAndStart();
  expect(await kinds()).toEqual([]);
});

test('a terminal that an agent opens lands beside it, even for another project', async ({ skerry, model }) => {
  await skerry.call('terminal.open', { cwd: skerry.userHome });
  const opening = { skerry: 'terminal_open', input: { command: 'cat', cwd: skerry.userHome } };
  const agent = await launch(skerry, { prompt: model.script('Open one', opening, { say: 'Opened.' }) });
  await skerry.call('card.place', { id: agent.id, x: 9000, y: 9000 });
  await skerry.call('inbox.answer', { id: (await agent.request()).id, answer: 'allow' });
  await agent.reply();
  expect(Object.values(await cardsOf(skerry)).at(-1)).toMatchObject({ kind: 'terminal', x: 9836, y: 9000 });
});
