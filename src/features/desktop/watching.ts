/** One viewer of a desktop: the picture out, and the person's input in, if it rests on a live lease and a fresh picture. */
import { z } from 'zod';
import { BEAT_MS, STALE_MS, type FromCard, type ToCard } from '../../contract/desktop-wire.ts';
import { messageOf, SkerryError } from '../../contract/errors.ts';
import { MAX_DESKTOP_SIDE, MAX_TYPED_CHARS } from '../../contract/limits.ts';
import type { ScreenPeer, ScreenWatcher } from '../../kernel/screens.ts';
import type { Parts } from './parts.ts';
import { viewOnly } from './rfb.ts';

const pixel = z.int().min(0).max(MAX_DESKTOP_SIDE);
const notches = z.int().min(-100).max(100);

const Frame: z.ZodType<FromCard> = z.object({
  lease: z.int(),
  beat: z.number(),
  input: z.discriminatedUnion('type', [
    z.object({ type: z.literal('pointer'), x: pixel, y: pixel, buttons: z.int(), modifiers: z.array(z.string()) }),
    z.object({ type: z.literal('wheel'), dx: notches, dy: notches }),
    z.object({ type: z.enum(['type', 'press']), text: z.string().max(MAX_TYPED_CHARS) }),
  ]),
});

export async function watch(
  { kernel: { leases }, sessions }: Parts,
  id: string,
  peer: ScreenPeer,
): Promise<ScreenWatcher> {
  const { call } = await sessions.workerOf(id);
  const picture = await sessions.picture(id);
  const filter = viewOnly();
  const tell = (frame: ToCard) => peer.send(JSON.stringify(frame));
  const openedAt = performance.now();
  let heldButtons = 0;

  picture.on('close', peer.close).on('data', (bytes: Buffer) => {
    picture.pause();
    peer.send(bytes, () => picture.resume());
  });
  picture.resume();

  /** It follows the picture's bytes, and a round trip to the X server, so a viewer that has it is up to date. */
  async function beat() {
    const at = performance.now();
    await call('windows', {}, { timeoutMs: STALE_MS }).then(
      ({ windows }) => picture.isPaused() || tell({ beat: at, isEmpty: windows.length === 0 }),
      () => undefined,
    );
    if (!picture.destroyed) setTimeout(() => void beat(), BEAT_MS).unref();
  }
  void beat();

  async function letGo() {
    if (heldButtons) await call('letGo', {}).catch(() => undefined);
    heldButtons = 0;
  }

  async function passOn({ lease, beat: seenAt, input }: FromCard) {
    if (seenAt < openedAt || performance.now() - seenAt > STALE_MS)
      throw new SkerryError('STALE', 'The picture is stale, so that was ignored.');
    await leases.get(id).touch(lease);
    if (input.type === 'pointer') heldButtons = input.buttons;
    await call('input', input);
  }

  return {
    async receive(frame) {
      if (typeof frame !== 'string') return void picture.write(filter(frame));
      const parsed = Frame.parse(JSON.parse(frame));
      await passOn(parsed).catch(async (error: unknown) => {
        // It may have been the release of a button. Once handed back, that is the kernel's to see to.
        if (leases.isHeld(id)) await letGo();
        tell({ refused: messageOf(error) });
      });
    },
    close() {
      picture.destroy();
      if (leases.isHeld(id)) void letGo();
    },
  };
}
