import { expect, test } from 'vitest';
import { bind } from './bindings.ts';
import { chordOf } from './chords.ts';

const commands = [
  { id: 'search', name: 'Search', keys: 'Mod+K /', everywhere: true },
  { id: 'undo', name: 'Undo', keys: 'Mod+Z' },
];

test('only the first chord of a marked command is taken from a terminal, and never one that types', () => {
  const taken = (own) =>
    [...bind(commands, 'macos', own).bound].flatMap(([chord, { everywhere }]) => (everywhere ? chord : []));
  expect(taken({})).toEqual(['Meta+K']);
  expect(taken({ search: 'shift + CMD + p' })).toEqual(['Shift+Meta+P']);
  expect(taken({ search: 'k' })).toEqual([]);
});

test("the person's chord wins a conflict, and each fault is named", () => {
  const { chordsOf, problems } = bind(commands, 'linux', { undo: 'ctrl+k Ctrl+W Ctrl+Banana', lost: 'F1' });
  expect([chordsOf('undo'), chordsOf('search')]).toEqual([['Ctrl+K'], ['/']]);
  expect(problems).toEqual(
    [/"lost"/, /Ctrl\+W: the browser/, /Banana: it is not a chord/, /“Search”.*“Undo”/].map((text) =>
      expect.stringMatching(text),
    ),
  );
});

test.for([
  ['AZERTY', { key: 'z', code: 'KeyW', ctrlKey: true }, 'Ctrl+Z'],
  ['Cyrillic', { key: 'я', code: 'KeyZ', ctrlKey: true }, 'Ctrl+Z'],
  ["a Mac's Option", { key: '˚', code: 'KeyK', altKey: true }, 'Alt+K'],
  ['a shifted digit', { key: '!', code: 'Digit1', shiftKey: true }, 'Shift+1'],
  ['a modifier alone', { key: 'Control', code: 'ControlLeft', ctrlKey: true }, undefined],
])('a press is read on %s', ([, press, chord]) => expect(chordOf(press)).toBe(chord));
