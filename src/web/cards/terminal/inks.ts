/** The colours of a painted run, worked out as xterm.js does for its cells. */
import { colourAt } from '../../../contract/palettes.ts';
import { DEFAULT_COLOUR, RGB, STYLE, type Run } from '../../../contract/preview.ts';
import { MIN_CONTRAST, type Theme } from './theme.ts';

type Channels = number[];

/** Without a `fill`, the terminal's own background shows. Lines and blocks take `shape`, whatever its contrast. */
type Ink = { text: string; shape: string; fill?: string };

/** A true-colour picture could bring a new pair with each cell. */
const MAX_REMEMBERED = 4096;

const split = (rgb: number) => [(rgb >> 16) & 255, (rgb >> 8) & 255, rgb & 255];
const fromHex = (hex: string) => split(Number.parseInt(hex.slice(1), 16));
const css = (channels: Channels, alpha = 1) => `rgb(${channels.join(' ')} / ${alpha})`;

function channelsOf(colour: number, otherwise: string, theme: Theme) {
  if (colour >= RGB) return split(colour);
  return fromHex(colour === DEFAULT_COLOUR ? otherwise : colourAt(colour, theme));
}

function luminance(channels: Channels) {
  const [red = 0, green = 0, blue = 0] = channels.map((value) =>
    value <= 10 ? value / 255 / 12.92 : ((value / 255 + 0.055) / 1.055) ** 2.4,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
}

/** Moves the text away from its ground by tenths, or past it if that way is too short. */
function legible(text: Channels, ground: Channels, ratio: number) {
  const contrast = (of: Channels) => Math.exp(Math.abs(Math.log(luminance(of) / luminance(ground))));
  function towards(end: number) {
    let moved = text;
    while (contrast(moved) < ratio && moved.some((value) => value !== end))
      moved = moved.map((value) => value + Math.sign(end - value) * Math.ceil(Math.abs(end - value) / 10));
    return moved;
  }
  const end = luminance(text) < luminance(ground) ? 0 : 255;
  const [away, past] = [towards(end), towards(255 - end)];
  return contrast(away) >= Math.min(ratio, contrast(past)) ? away : past;
}

export function createInks(theme: Theme) {
  const known = new Map<string, Ink>();

  function mix(fg: number, bg: number, style: number): Ink {
    const [front, back] = [channelsOf(fg, theme.foreground, theme), channelsOf(bg, theme.background, theme)];
    const [text, ground] = style & STYLE.inverse ? [back, front] : [front, back];
    const strength = style & STYLE.dim ? 0.5 : 1;
    const moved = legible(text, ground, MIN_CONTRAST * strength);
    return {
      text: css(moved, moved === text ? strength : 1),
      shape: css(text, strength),
      fill: style & STYLE.inverse || bg !== DEFAULT_COLOUR ? css(ground) : undefined,
    };
  }

  return ([, , , fg, bg, style]: Run) => {
    const key = `${fg} ${bg} ${style}`;
    if (known.size > MAX_REMEMBERED) known.clear();
    const ink = known.get(key) ?? mix(fg, bg, style);
    known.set(key, ink);
    return ink;
  };
}

export type Inks = ReturnType<typeof createInks>;
