/** The mouse and the wheel over a terminal that lies on a zoomed canvas. */

/** xterm.js takes distances on the screen for distances in its own grid, so events are given the place they would have unscaled. */
export function unscalePointer(host: HTMLElement, screen: HTMLElement, signal: AbortSignal) {
  let dragging = false;

  function unscale(event: MouseEvent) {
    if (Object.hasOwn(event, 'clientX')) return;
    const { left, top, width } = screen.getBoundingClientRect();
    const scale = width / screen.offsetWidth;
    Object.defineProperties(event, {
      clientX: { value: left + (event.clientX - left) / scale },
      clientY: { value: top + (event.clientY - top) / scale },
    });
  }

  function onDrag(event: MouseEvent) {
    if (dragging) unscale(event);
    dragging &&= event.buttons !== 0;
  }

  function onPress(event: MouseEvent) {
    dragging = true;
    event.stopPropagation();
  }

  const early = { capture: true, signal };
  for (const type of ['mousedown', 'mousemove', 'mouseup', 'contextmenu', 'auxclick', 'wheel'] as const)
    host.addEventListener(type, unscale, early);
  host.addEventListener('mousedown', onPress, { signal });
  // A drag goes on outside the terminal.
  for (const type of ['mousemove', 'mouseup'] as const) document.addEventListener(type, onDrag, early);
}

/** A focused terminal keeps the wheel. Otherwise, and for a pinch, it goes to whatever the terminal lies on. */
export function shareWheel(host: HTMLElement, isReversed: () => boolean, signal: AbortSignal) {
  /** xterm.js scrolls by the older fields, and tells a program by the standard ones. */
  function reverse(event: WheelEvent) {
    for (const field of ['deltaY', 'wheelDeltaY', 'wheelDelta'])
      if (field in event) Object.defineProperty(event, field, { value: -Number(Reflect.get(event, field)) });
  }

  function passOn(event: WheelEvent) {
    if (host.matches(':focus-within') && !event.ctrlKey) return void (isReversed() && reverse(event));
    event.preventDefault();
    event.stopImmediatePropagation();
    host.parentElement?.dispatchEvent(new WheelEvent('wheel', event));
  }

  host.addEventListener('wheel', passOn, { capture: true, passive: false, signal });
  host.addEventListener('wheel', (event) => event.stopPropagation(), { passive: true, signal });
}

/** A press that has waited longer, as for a daemon that was away, would come as a surprise. */
const MAX_HELD_MS = 10_000;

/**
 * Until its snapshot has come, an emulator knows neither the text nor whether the program wants the mouse.
 * Each press in `host`, with its drag and release, waits for the function that this returns.
 */
export function holdPointer(host: HTMLElement, onPress: () => void, signal: AbortSignal) {
  const released = new AbortController();
  const held: MouseEvent[] = [];

  function hold(event: MouseEvent) {
    const isPress = event.type === 'mousedown';
    if (isPress ? !host.contains(event.target as Node) : !held.at(-1)?.buttons) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    held.push(event);
    if (isPress) onPress();
  }

  for (const type of ['mousedown', 'mousemove', 'mouseup'] as const)
    addEventListener(type, hold, { capture: true, signal: AbortSignal.any([signal, released.signal]) });

  return (screen: HTMLElement) => {
    released.abort();
    if (performance.now() - (held[0]?.timeStamp ?? 0) > MAX_HELD_MS) return;
    for (const event of held.splice(0)) screen.dispatchEvent(new MouseEvent(event.type, event));
  };
}
