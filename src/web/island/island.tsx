/** The island: a pill at rest, and when open, all that the main job needs. It knows nothing of the canvas. */
import './island.css';
import { useCallback, useEffect } from 'react';
import { useStore } from 'zustand';
import { keysOf } from '../../contract/shell.ts';
import { useWorkspace } from '../session/session.ts';
import { IslandContext, type Island } from './context.ts';
import { Panel } from './panel.tsx';
import { Pill } from './pill.tsx';

/** A pointer that only passes by opens nothing, and one that slips off closes nothing. */
const ENTER_MS = 150;
const LEAVE_MS = 350;

/** These have a use of their own for Esc. */
const KEEPS_ESCAPE =
  '.terminal-view, .browser-page, .desktop-stage, .desktop-past, .dialog, [aria-expanded="true"][role="combobox"]';

function isHotkey(event: KeyboardEvent, hotkey: string) {
  const held = { ctrl: event.ctrlKey, alt: event.altKey, shift: event.shiftKey, super: event.metaKey };
  const keys = keysOf(hotkey);
  const isKey = event.code.replace(/^(Key|Digit)/, '').toLowerCase() === keys.at(-1);
  return isKey && Object.entries(held).every(([name, down]) => keys.includes(name) === down);
}

function useKeys({ store, move }: Island) {
  const hotkey = useWorkspace(({ settings }) => settings.islandHotkey);
  useEffect(() => {
    function onHotkey(event: KeyboardEvent) {
      if (!isHotkey(event, hotkey)) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) move({ type: 'toggle' });
    }
    // Also while the focus is elsewhere, as it is after a hover or an alert.
    function onEscape({ key, target, isComposing }: KeyboardEvent) {
      if (key === 'Escape' && !isComposing && store.getState().open && !(target as Element).closest(KEEPS_ESCAPE))
        move({ type: 'close' });
    }
    addEventListener('keydown', onHotkey, true);
    addEventListener('keydown', onEscape, true);
    return () => {
      removeEventListener('keydown', onHotkey, true);
      removeEventListener('keydown', onEscape, true);
    };
  }, [hotkey, move, store]);
}

/** With the browser's own events, since React's miss a pointer whose element is removed from under it. */
function usePointer({ move }: Island) {
  return useCallback(
    (element: HTMLElement) => {
      const listening = new AbortController();
      const { signal } = listening;
      let timer: ReturnType<typeof setTimeout> | undefined;
      const after = (delayMs: number, type: 'hover' | 'leave') => () => {
        clearTimeout(timer);
        timer = setTimeout(() => move({ type }), delayMs);
      };
      element.addEventListener('pointerenter', after(ENTER_MS, 'hover'), { signal });
      element.addEventListener('pointerleave', after(LEAVE_MS, 'leave'), { signal });
      // A press says what the person wants, so a hover that was about to open it is forgotten.
      element.addEventListener('pointerdown', () => clearTimeout(timer), { signal });
      return () => listening.abort();
    },
    [move],
  );
}

export function IslandView({ island }: { island: Island }) {
  const { store, move } = island;
  const open = useStore(store, (state) => state.open);
  const isSettled = useWorkspace(({ items }) => items.length === 0);
  const followPointer = usePointer(island);
  useKeys(island);

  useEffect(() => (isSettled ? move({ type: 'settled' }) : undefined), [isSettled, move]);

  return (
    <IslandContext value={island}>
      <section ref={followPointer} className="island" aria-label="Island" data-view={open?.view} data-own-keys>
        <Pill />
        {open && <Panel view={open.view} />}
      </section>
    </IslandContext>
  );
}
