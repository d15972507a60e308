import { join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'vitest';

/** With SHOTS naming a folder, each screen's picture is left there. */
const { SHOTS } = process.env;

async function seriousFindings(page) {
  await page.evaluate(`window.axe || (() => {${axe.source}})()`);
  const { violations } = await page.evaluate(async () => {
    const finite = document.getAnimations().filter(({ effect }) => effect.getTiming().iterations !== Infinity);
    await Promise.allSettled(finite.map(({ finished }) => finished));
    // The colours in a terminal are its program's, and a frame is its plugin's.
    return window.axe.run({ exclude: ['.xterm-rows'] }, { iframes: false, resultTypes: ['violations'] });
  });
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, any }) => `${id}: ${html.slice(0, 140)} ${any[0]?.data?.contrastRatio ?? ''}`),
    );
}

/** Checks what the page shows now, in both themes. A finding fails the test, which still goes on to its other screens. */
export async function checkScreen(page, screen: string) {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    expect.soft(await seriousFindings(page), `${screen}, ${colorScheme}`).toEqual([]);
    if (SHOTS) await page.screenshot({ path: join(SHOTS, `${screen}-${colorScheme}.png`), scale: 'css' });
  }
}
