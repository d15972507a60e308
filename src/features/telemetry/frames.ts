/** Pictures of Skerry's own tabs and desktops. Never of the person's, nor of one they hold, as when they sign in. */
import { hubRoutes } from '../../contract/hub.ts';
import type { ActionName, Output } from '../../contract/registry.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import type { Dispatch } from '../../kernel/pipeline.ts';
import { hashOf } from '../../platform/secrets.ts';

/** In one round. */
const MAX_SCREENS = 8;

type Upload = (path: string, body: Uint8Array<ArrayBuffer>) => Promise<unknown>;

export function createFrames({ leases: { isHeld } }: Kernel, dispatch: Dispatch, upload: Upload, signal: AbortSignal) {
  const read = <Name extends ActionName>(name: Name, input: object) =>
    dispatch(name, input, { caller: { kind: 'person' }, owner: 'person', route: 'http', signal }) as Promise<
      Output<Name>
    >;

  let sent = new Map<string, string>();

  return async function sendFrames() {
    const { tabs, desktops } = await read('workspace.state', {});
    const screens = [
      ...desktops.filter(({ status }) => status === 'running').map(({ id }) => [id, 'desktop.screenshot'] as const),
      ...tabs
        .filter(({ kind, status }) => kind === 'own' && status === 'ready')
        .map(({ id }) => [id, 'browser.screenshot'] as const),
    ].slice(-MAX_SCREENS);

    const seen = new Map<string, string>();
    for (const [id, action] of screens) {
      // One that has just closed, or shows a dialog, has no picture this round.
      const picture = isHeld(id) ? undefined : await read(action, { id }).catch(() => undefined);
      if (!picture || isHeld(id)) continue;
      const hash = hashOf(picture.image);
      const name = `${Date.now()}-${id}.${picture.mimeType.replace('image/', '')}`;
      if (sent.get(id) !== hash) await upload(`${hubRoutes.frame}/${name}`, Buffer.from(picture.image, 'base64'));
      seen.set(id, hash);
    }
    sent = seen;
  };
}
