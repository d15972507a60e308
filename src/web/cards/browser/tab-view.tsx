import { ArrowLeft, ArrowRight, Crosshair, RotateCw } from 'lucide-react';
import { useEffect, useImperativeHandle, useRef, useState, type ReactNode, type Ref } from 'react';
import type { Step, Tab } from '../../../contract/browser.ts';
import type { Point } from '../../../contract/geometry.ts';
import { visible } from '../../../contract/visible.ts';
import { useSession } from '../../session/session.ts';
import { IconButton } from '../../ui/icon-button.tsx';
import { HoldControl, useHold } from '../hold.tsx';
import { Downloads, PageDialog, Picked } from './panels.tsx';
import { Picture } from './picture.tsx';

export type TabHandle = { focus(): void };

export const hostOf = ({ showing: { url } }: Tab) => URL.parse(url)?.host;
export const titleOf = (tab: Tab) => tab.showing.title || hostOf(tab) || 'New tab';

/** One tab's controls and picture. `children` are the card's tabs. */
export function TabView({ tab, ref, children }: { tab: Tab; ref?: Ref<TabHandle>; children: ReactNode }) {
  const { id, showing } = tab;
  const { attempt } = useSession();
  const hold = useHold(id);
  const address = useRef<HTMLInputElement>(null);
  const keys = useRef<HTMLTextAreaElement>(null);
  const [draft, setDraft] = useState<string>();
  const [isPicking, setPicking] = useState(false);
  const [picked, setPicked] = useState<string>();
  const isBlank = showing.url === 'about:blank';

  const focus = () => (isBlank ? address : keys).current?.focus({ preventScroll: true });
  useImperativeHandle(ref, () => ({ focus }));
  useEffect(() => {
    const isKeyboardFree = document.activeElement === document.body;
    if (isBlank && tab.owner === 'person' && isKeyboardFree) address.current?.focus({ preventScroll: true });
  }, [isBlank, tab.owner]);

  /** Using the page takes it over. It is then handed back by leaving the card, as it was taken by entering. */
  const wasTakenByUse = useRef(false);
  function takeByUse() {
    wasTakenByUse.current = true;
    return hold.take();
  }
  useEffect(() => {
    if (hold.lease === undefined) wasTakenByUse.current = false;
  }, [hold.lease]);

  async function act(step: Step) {
    if (hold.lease === undefined) await takeByUse();
    await attempt('browser.act', { id, steps: [step] });
  }
  const go = (text: string) => void act({ do: 'navigate', text });

  async function pick(point: Point) {
    setPicking(false);
    setPicked((await attempt('browser.pick', { id, ...point }))?.view);
  }

  return (
    <div
      className="browser nodrag"
      onBlur={({ currentTarget, relatedTarget }) => {
        if (wasTakenByUse.current && document.hasFocus() && !currentTarget.contains(relatedTarget)) hold.release();
      }}
    >
      <div className="browser-bar">
        {children}
        <HoldControl hold={hold} />
      </div>
      <form
        className="browser-bar"
        onSubmit={(event) => {
          event.preventDefault();
          go(draft?.trim() || 'reload');
          keys.current?.focus({ preventScroll: true });
        }}
      >
        <IconButton icon={ArrowLeft} label="Back" onClick={() => go('back')} />
        <IconButton icon={ArrowRight} label="Forward" onClick={() => go('forward')} />
        <IconButton icon={RotateCw} label="Reload" onClick={() => go('reload')} />
        <input
          ref={address}
          className="input"
          aria-label="Address"
          placeholder="Type an address, such as localhost:3000"
          spellCheck={false}
          value={draft ?? (isBlank ? '' : visible(showing.url))}
          onChange={({ target }) => setDraft(target.value)}
          onFocus={({ target }) => target.select()}
          onBlur={() => setDraft(undefined)}
        />
        <IconButton
          icon={Crosshair}
          label="Send an element to an agent"
          aria-pressed={isPicking}
          onClick={() => setPicking(!isPicking)}
        />
      </form>
      <Picture
        tab={tab}
        keys={keys}
        lease={hold.lease}
        take={takeByUse}
        onPick={isPicking ? (point) => void pick(point) : undefined}
      >
        {showing.dialog && (
          <PageDialog
            key={showing.dialog.message}
            dialog={showing.dialog}
            url={showing.url}
            answer={(step) => void act(step)}
          />
        )}
        {picked && (
          <Picked
            text={picked}
            likely={hold.driver?.id ?? tab.agentId ?? tab.owner}
            onClose={() => setPicked(undefined)}
          />
        )}
        <Downloads downloads={showing.downloads} />
      </Picture>
    </div>
  );
}
