/** What the terminals of one view share, and the choice of which are emulated, which painted, and which left alone. */
import { connectStreams } from '../../../client/streams.ts';
import { paletteOf } from '../../../contract/palettes.ts';
import { PREVIEW_HZ } from '../../../contract/preview.ts';
import type { Session } from '../../session/session.ts';
import { onThemeChange, shownScheme } from '../../ui/appearance.ts';
import { createInks } from './inks.ts';
import { themeOf, type Font } from './theme.ts';
import { createContextPool } from './webgl.ts';

const MAX_EMULATORS = 6;

/** A terminal that covers this much of the window is being read, and is emulated. */
const LARGE_SHARE = 0.15;

/** Emulators are opened only once the view has been still for this long, so never for cards that only pass by. */
const SETTLE_MS = 150;

/** Painting begins this far outside the window, so that a card arrives with its text. */
const MARGIN = '80px';

/** Previews arrive together. They are painted a few in each frame, at the highest rate which that allows. */
const PAINTS_PER_FRAME = 3;
const PAINTS_PER_SECOND = 160;
const RATES_HZ = [PREVIEW_HZ.max, 5];

export type Form = { type: 'emulated' } | { type: 'painted'; hz: number } | { type: 'absent' };

export type Player = {
  /** Not displayed while the card is a summary. */
  marker: HTMLElement;
  hasFocus(): boolean;
  /** Whether painting it would lose something: a place in the history, a selection or a search. */
  isInUse(): boolean;
  /** Notes its zoom, and returns the share of the window that it covers. */
  measure(): number;
  take(form: Form): void;
  restyle(fontChanged: boolean): void;
};

export function createStage(session: Session, firstFont: Font) {
  const closed = new AbortController();
  const streams = connectStreams(session.transport);
  const contexts = createContextPool();
  const settings = () => session.store.getState().workspace.settings;
  const players = new Map<Element, Player>();
  const inSight = new Set<Player>();
  const paints = new Set<() => void>();
  let large: Player[] = [];
  let touched: Player | undefined;
  let settling: ReturnType<typeof setTimeout> | undefined;
  let hz = PREVIEW_HZ.max;
  let font = firstFont;
  let style = readStyle();

  function readStyle() {
    const scheme = shownScheme();
    const theme = themeOf(font, paletteOf(settings().terminalPalette, scheme), contexts.isUsable);
    streams.setScheme(scheme);
    document.documentElement.style.setProperty('--terminal-background', theme.background);
    document.documentElement.style.setProperty('--terminal-foreground', theme.foreground);
    return { theme, inks: createInks(theme), density: devicePixelRatio };
  }

  function restyle(next = font) {
    const fontChanged = next.fontFamily !== font.fontFamily || next.fontSize !== font.fontSize;
    font = next;
    style = readStyle();
    for (const player of players.values()) player.restyle(fontChanged);
  }

  function cast() {
    const all = [...players.values()];
    const wanted = [touched, ...all.filter((player) => player.isInUse()), ...large];
    const ranked = new Set([
      ...all.filter((player) => player.hasFocus()),
      ...wanted.filter((one) => one && inSight.has(one)),
    ]);
    const emulated = [...ranked].slice(0, MAX_EMULATORS);
    // A new rate starts every preview anew, so it rises again only at rest.
    hz = Math.min(hz, RATES_HZ.find((rate) => rate * inSight.size <= PAINTS_PER_SECOND) ?? PREVIEW_HZ.min);
    for (const player of all) {
      if (emulated.includes(player)) player.take({ type: 'emulated' });
      else player.take(inSight.has(player) ? { type: 'painted', hz } : { type: 'absent' });
    }
  }

  function settle() {
    clearTimeout(settling);
    settling = setTimeout(() => {
      settling = undefined;
      hz = PREVIEW_HZ.max;
      large = [...inSight].filter((player) => player.measure() >= LARGE_SHARE);
      cast();
    }, SETTLE_MS);
  }

  function onSight(entries: IntersectionObserverEntry[]) {
    for (const { target, isIntersecting } of entries) {
      const player = players.get(target);
      if (!player) continue;
      if (isIntersecting) inSight.add(player);
      else inSight.delete(player);
      if (isIntersecting) player.measure();
    }
    large = large.filter((player) => inSight.has(player));
    if (touched && !inSight.has(touched)) touched = undefined;
    cast();
    settle();
  }

  /** While cards come and go, the frames belong to that movement. */
  function paintSome() {
    for (const paint of [...paints].slice(0, settling ? 1 : PAINTS_PER_FRAME)) {
      paints.delete(paint);
      paint();
    }
    if (paints.size > 0) requestAnimationFrame(paintSome);
  }

  const { signal } = closed;
  const sight = new IntersectionObserver(onSight, { rootMargin: MARGIN, scrollMargin: MARGIN });
  onThemeChange(() => restyle(), signal);
  const unsubscribe = session.store.subscribe(
    (_, { workspace: before }) => before.settings.terminalPalette === settings().terminalPalette || restyle(),
  );
  document.fonts.addEventListener('loadingdone', () => restyle(), { signal });
  addEventListener('resize', () => (style.density === devicePixelRatio ? settle() : restyle()), { signal });

  return {
    session,
    settings,
    streams,
    contexts,
    style: () => style,
    restyle,
    /** Call it when cards have moved or changed size. */
    settle,
    /** The person is about to use this terminal. It has its emulator when this returns. */
    touch(player: Player) {
      touched = player;
      inSight.add(player);
      player.measure();
      cast();
      // It may be out of sight, and observing it anew says so.
      sight.unobserve(player.marker);
      sight.observe(player.marker);
    },
    paintSoon(paint: () => void) {
      if (paints.size === 0) requestAnimationFrame(paintSome);
      paints.add(paint);
    },
    /** Returns the function that leaves. */
    join(player: Player) {
      players.set(player.marker, player);
      sight.observe(player.marker);
      return () => {
        players.delete(player.marker);
        inSight.delete(player);
        sight.unobserve(player.marker);
        if (touched === player) touched = undefined;
        settle();
      };
    },
    close() {
      closed.abort();
      unsubscribe();
      clearTimeout(settling);
      sight.disconnect();
      streams.close();
    },
  };
}

export type Stage = ReturnType<typeof createStage>;
