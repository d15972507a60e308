import type { Browser, Page } from 'playwright-core';
import { expect } from 'vitest';
import { launchBrowser, newPage } from './browser.ts';
import { test as base } from './fixtures.ts';

/** Adds a blank `page`. A test fails if that page throws, or breaches its content policy. */
export const test = base.extend<{ browser: Browser; page: Page }>({
  browser: [
    // oxlint-disable-next-line no-empty-pattern -- Vitest reads a fixture's needs from this pattern.
    async ({}, provide) => {
      const browser = await launchBrowser();
      await provide(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  async page({ browser }, provide) {
    const { page, faults } = await newPage(browser, { reducedMotion: 'reduce' });
    await provide(page);
    await page.context().close();
    // Soft, because throwing here would skip the other fixtures' clean-up.
    expect.soft(faults).toEqual([]);
  },
});
