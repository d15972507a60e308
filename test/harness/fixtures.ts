import { test as base } from 'vitest';
import { startModel } from './model/server.ts';
import { createSandbox } from './sandbox.ts';
import { skerryIn, type Skerry } from './skerry.ts';

type Fixtures = {
  /** The agent CLIs that `skerry` has. */
  clis: string[];
  model: Awaited<ReturnType<typeof startModel>>;
  /** Not started, and with no agent CLI installed. */
  fresh: Skerry;
  /** Running, with the pinned agent CLIs pointed at `model`. */
  skerry: Skerry;
};

export const test = base.extend<Fixtures>({
  clis: ({}, use) => use(['claude']),
  async model({}, use) {
    const model = await startModel();
    await use(model);
    model.close();
  },
  async fresh({}, use) {
    const skerry = skerryIn(createSandbox());
    await use(skerry);
    await skerry.dispose();
  },
  async skerry({ model, clis }, use) {
    const skerry = skerryIn(createSandbox({ modelUrl: model.url, clis }));
    await skerry.start();
    await use(skerry);
    await skerry.dispose();
  },
});
