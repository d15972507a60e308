import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createMasker } from './masking.ts';
import { newSecret } from './secrets.ts';

/** Made up here, so that this file holds nothing that looks like a real key. */
const noise = (length: number) => 'aB3dE6gH9jK2mN5pQ8sT1vW4yZ7'.repeat(9).slice(0, length);

const { mask } = createMasker();

test.for([
  `sk-ant-api03-${noise(80)}`,
  `sk-proj-${noise(60)}`,
  `ghp_${noise(36)}`,
  `AKIA${noise(16).toUpperCase()}`,
  `AIza${noise(35)}`,
  `xoxb-${noise(40)}`,
  `sk_live_${noise(24)}`,
  `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`,
])('%s is masked, also when wrapped in a box or coloured', (key) => {
  expect(mask(`use ${key} here\ndone`)).toBe('use [masked] here\ndone');
  expect(mask(`${key}\ndone`)).toBe('[masked]\ndone');
  expect(mask(`│ ${key.slice(0, 11)} │\r\n│ ${key.slice(11)} │`)).toBe('│ [masked] │');
  expect(mask(`\x1b[31m${key.slice(0, 3)}\x1b[0m${key.slice(3)}`)).toBe('\x1b[31m[masked]');
});

test.for([
  ['API_TOKEN=hunter2hunter2\nPATH=/usr/bin', 'API_TOKEN=[masked]\nPATH=/usr/bin'],
  ['{"clientSecret": "0a1b2c3d4e5f"}', '{"clientSecret": "[masked]"}'],
  [`Authorization: Bearer ${noise(30)}`, 'Authorization: Bearer [masked]'],
  ['postgres://shop:letmein@db/shop', 'postgres://shop:[masked]@db/shop'],
  [
    `-----BEGIN RSA PRIVATE KEY-----\n${noise(64)}\n${noise(9)}\n-----END RSA`,
    '-----BEGIN RSA PRIVATE KEY-----\n[masked]\n-----END RSA',
  ],
])('a secret is known by its place: %s', ([text, masked]) => expect(mask(text)).toBe(masked));

test.for([
  'commit 3f786850e387550fdab836ed7e6dc881de23001b',
  'const token = await sha256(secret);',
  'password: process.env.DB_PASSWORD',
  'key: rows[0].id, SSH_KEY=/home/a/.ssh/id_ed25519 TOKEN=$TOKEN_2',
  'https://example.com:8080/a@b and task-runner-for-the-whole-monorepo-2',
  'Basic authentication',
])('ordinary text is left alone: %s', (text) => expect(mask(text)).toBe(text));

test('a known value is masked wherever it is broken, and so is a long part of it', () => {
  const value = 'plainlowercaseandlongenoughtowrap';
  const masker = createMasker();
  masker.learn({
    SHOP_PASSWORD: value,
    PIN_SECRET: 'Sh0rt-0ne',
    SIGNING_KEY: '/etc/shop/key',
    SORT_KEY: 'createdat',
    EDITOR: 'a-long-editor-name-9',
  });
  const gaps = fc.array(
    fc.tuple(fc.integer({ min: 1, max: value.length - 1 }), fc.constantFrom('\n', ' \r\n  ', '\x1b[1;32m')),
    { maxLength: 5 },
  );
  const broken = (cuts) =>
    Array.from(value, (letter, at) => (cuts.find(([place]) => place === at)?.[1] ?? '') + letter).join('');
  fc.assert(
    fc.property(gaps, (cuts) => masker.mask(`(${broken(cuts)})`) === '([masked])'),
    { seed: 1 },
  );
  expect(masker.mask(`${value.slice(9)} Sh0rt-0ne /etc/shop/key createdat a-long-editor-name-9`)).toBe(
    '[masked] [masked] /etc/shop/key createdat a-long-editor-name-9',
  );
});

test("of thousands of agents' tokens the oldest are known only by shape, and the person's secrets stay known", () => {
  const masker = createMasker();
  masker.learn({ SHOP_PASSWORD: 'Correct-horse-battery-9' });
  const tokens = Array.from({ length: 2001 }, newSecret);
  for (const token of tokens) masker.learn({ SKERRY_TOKEN: token });
  const texts = [tokens[0].slice(9), tokens[0], tokens[1].slice(9), 'Correct-horse-battery-9'];
  expect(texts.map(masker.mask)).toEqual([texts[0], '[masked]', '[masked]', '[masked]']);
});
