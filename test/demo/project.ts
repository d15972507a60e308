import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

export const WRONG_LINE = '  return sum(lines.map((line) => cents(line.price * rate)));';
export const RIGHT_LINE = '  return cents(sum(lines.map((line) => line.price * rate)));';

const FILES = {
  'src/total.mjs': `const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);
const cents = (amount) => Math.round(amount * 100) / 100;

export function total(lines, percentOff = 0) {
  const rate = 1 - percentOff / 100;
${WRONG_LINE}
}
`,
  'test/total.test.mjs': `import assert from 'node:assert';
import test from 'node:test';
import { total } from '../src/total.mjs';

test('adds the lines up', () => assert.equal(total([{ price: 19.9 }, { price: 24.5 }]), 44.4));
test('takes a coupon off', () => assert.equal(total([{ price: 20 }], 10), 18));
test('rounds once', () => assert.equal(total([{ price: 0.99 }, { price: 0.99 }], 15), 1.68));
test('rounds once, over three lines', () => assert.equal(total([{ price: 0.33 }, { price: 0.33 }, { price: 0.33 }], 5), 0.94));
`,
  'CHANGELOG.md': '# Changes\n\n- Coupons take a percentage off the cart.\n- Invoices can be exported.\n',
};

/** A tiny shop with a real rounding fault, for the demo's agents to work on. */
export function writeProject(folder: string) {
  for (const [name, content] of Object.entries(FILES)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}
