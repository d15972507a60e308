import { startHub } from '../harness/hub.ts';
import { startModel } from '../harness/model/server.ts';
import { createSandbox } from '../harness/sandbox.ts';
import { skerryIn } from '../harness/skerry.ts';
import { play } from './scenes.ts';

const NOTICE = 'Demo: a scripted model';

/** The demo's workspace, in a temporary home that `close` deletes. */
export async function openDemo({ isBrief = false } = {}) {
  const [model, hub] = await Promise.all([startModel(), isBrief ? undefined : startHub()]);
  const sandbox = createSandbox({ modelUrl: model.url, clis: ['claude', 'codex'] });
  const skerry = skerryIn({ ...sandbox, env: { ...sandbox.env, SKERRY_NOTICE: NOTICE } });
  await skerry.start();
  const close = () => skerry.dispose().finally(model.close).finally(hub?.dispose);
  return { skerry, hub, ...(await play(skerry, model, hub?.url)), close };
}
