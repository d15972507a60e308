/** The demo's caller from outside: a plain script that reaches Skerry through a hub, and works on a desktop. */
import { messageOf } from '../../src/contract/errors.ts';
import { HUB_KEY } from '../harness/hub.ts';
import { callAt, type Skerry } from '../harness/skerry.ts';

export const NOTICE_TEXT = 'The shop is closed on Monday.\nOrders go out again on Tuesday.';

async function writeNotice(call) {
  const { id } = await call('desktop.start', { title: 'Shop notice' });
  await call('desktop.open', { id, command: 'mousepad' });
  await call('desktop.act', { id, steps: [{ do: 'type', text: NOTICE_TEXT }] });
}

/** Resolves once it has its link. Its work goes on from there, and says on the canvas if it cannot be done here. */
export async function visit(skerry: Skerry, relay: string) {
  const link = { name: 'A script on the hub', cwd: skerry.project, relay, hubKey: HUB_KEY };
  const call = callAt(await skerry.call('link.create', link));
  void writeNotice(call)
    .catch((error) => call('note.add', { text: `No desktop in this demo\n${messageOf(error)}` }))
    // The demo has ended.
    .catch(() => undefined);
}
