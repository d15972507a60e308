/** A tab's picture for those who are looking at it, and the person's input in return. */
import { FromCard, type PersonInput, type ToCard } from '../../contract/browser-screen.ts';
import { messageOf } from '../../contract/errors.ts';
import type { ScreenPeer, ScreenWatcher } from '../../kernel/screens.ts';
import type { LivePage } from './live-page.ts';
import type { OpenTab } from './tab.ts';

const QUALITY = 70;

/** A browser that keeps dying is not started again at full speed. */
const REWAKE_MS = 1000;

/** A frame that hangs must not keep the others' selection from being copied. */
const COPY_MS = 1000;

/** A password field's selection reads as dots. */
const SELECTION = 'String(getSelection())';

type Viewer = { peer: ScreenPeer; width?: number; isSending: boolean; next?: Buffer };

/** A slow viewer skips to the newest picture. */
function offer(viewer: Viewer, picture: Buffer | undefined) {
  viewer.next = viewer.isSending ? picture : undefined;
  if (viewer.isSending || !picture) return;
  viewer.isSending = true;
  viewer.peer.send(picture, () => {
    viewer.isSending = false;
    offer(viewer, viewer.next);
  });
}

async function pass(
  input: PersonInput,
  { wire, page, answer }: LivePage,
  { held }: OpenTab,
  reply: (frame: ToCard) => void,
) {
  switch (input.type) {
    case 'mousePressed':
      held.set(input.button, () =>
        wire.tell('Input.dispatchMouseEvent', { ...input, type: 'mouseReleased', buttons: 0 }),
      );
      return wire.tell('Input.dispatchMouseEvent', input);
    case 'mouseReleased':
      held.delete(input.button);
      return wire.tell('Input.dispatchMouseEvent', input);
    case 'mouseMoved':
    case 'mouseWheel':
      return wire.tell('Input.dispatchMouseEvent', input);
    case 'keyDown':
      held.set(input.code, () =>
        wire.tell('Input.dispatchKeyEvent', { ...input, type: 'keyUp', text: undefined, modifiers: 0 }),
      );
      return wire.tell('Input.dispatchKeyEvent', input);
    case 'keyUp':
      held.delete(input.code);
      return wire.tell('Input.dispatchKeyEvent', input);
    case 'insert':
      return wire.tell('Input.insertText', { text: input.text });
    case 'compose':
      return wire.tell('Input.imeSetComposition', {
        text: input.text,
        selectionStart: input.text.length,
        selectionEnd: input.text.length,
      });
    case 'copy': {
      const selections = page
        .frames()
        .map((frame) =>
          answer(frame.evaluate<string>(`document.hasFocus() ? ${SELECTION} : ''`), COPY_MS).catch(() => ''),
        );
      const copied = (await Promise.all(selections)).findLast(Boolean);
      if (copied) reply({ copied });
      if (copied && input.cut)
        wire.tell('Input.dispatchKeyEvent', { type: 'keyDown', key: 'Delete', windowsVirtualKeyCode: 46 });
    }
  }
}

function createCast(tab: OpenTab) {
  const viewers = new Set<Viewer>();
  let casting: { live: LivePage; width: number; stop: () => void } | undefined;
  let last: Buffer | undefined;
  let rewake: NodeJS.Timeout | undefined;

  const tellAll = (frame: ToCard) => viewers.forEach(({ peer }) => peer.send(JSON.stringify(frame)));

  function wake() {
    if (viewers.size > 0 && !tab.isRemoved())
      tab.wake().catch((error: unknown) => tellAll({ problem: messageOf(error) }));
  }

  /** Casts at the widest viewer's size, and not at all without one. */
  function recast() {
    const live = tab.live();
    const width = Math.max(0, ...[...viewers].map((viewer) => viewer.width ?? 0));
    if (casting?.live === live && casting?.width === width) return;
    casting?.stop();
    casting = last = undefined;
    if (!live || width === 0) return;
    const { wire } = live;
    const unsubscribe = wire.on('Page.screencastFrame', ({ data, sessionId }) => {
      wire.tell('Page.screencastFrameAck', { sessionId });
      last = Buffer.from(data, 'base64');
      for (const viewer of viewers) offer(viewer, last);
    });
    wire.tell('Page.startScreencast', { format: 'jpeg', quality: QUALITY, maxWidth: width });
    function stop() {
      unsubscribe();
      wire.tell('Page.stopScreencast');
    }
    casting = { live, width, stop };
  }

  tab.cursors.subscribe((cursor) => tellAll({ cursor }));
  tab.onPage(() => {
    const hadPage = casting !== undefined;
    recast();
    clearTimeout(rewake);
    if (tab.isRemoved()) for (const { peer } of viewers) peer.close();
    else if (hadPage && !tab.live()) rewake = setTimeout(wake, REWAKE_MS);
  });

  return (peer: ScreenPeer): ScreenWatcher => {
    const viewer: Viewer = { peer, isSending: false };
    viewers.add(viewer);
    wake();
    return {
      async receive(data) {
        const frame = FromCard.parse(JSON.parse(data.toString()));
        if ('width' in frame) {
          viewer.width = frame.width;
          recast();
          return offer(viewer, last);
        }
        // Input that was on its way when the person handed back is dropped.
        const isTheirs = await tab.hold.touch(frame.lease).then(
          () => true,
          () => false,
        );
        const live = tab.live();
        if (!isTheirs || !live) return;
        tab.onUse();
        await pass(frame.input, live, tab, (reply) => peer.send(JSON.stringify(reply)));
      },
      close() {
        viewers.delete(viewer);
        recast();
      },
    };
  };
}

export function createScreens() {
  const casts = new WeakMap<OpenTab, ReturnType<typeof createCast>>();
  return (tab: OpenTab, peer: ScreenPeer) => {
    const watch = casts.get(tab) ?? createCast(tab);
    casts.set(tab, watch);
    return watch(peer);
  };
}
