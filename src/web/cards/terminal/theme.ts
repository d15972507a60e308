import type { ITheme, Terminal } from '@xterm/xterm';
import { onThemeChange } from '../../ui/appearance.ts';

const FONT_SIZE = 13;

const token = (name: string) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

const HUES = ['Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan'];

function theme(): ITheme {
  const hues = HUES.flatMap((hue) =>
    [hue.toLowerCase(), `bright${hue}`].map((key) => [key, token(`ansi-${hue.toLowerCase()}`)] as const),
  );
  return {
    ...Object.fromEntries(hues),
    background: token('sunken'),
    foreground: token('text'),
    cursor: token('text'),
    cursorAccent: token('sunken'),
    selectionBackground: token('selection'),
    black: token('ansi-black'),
    brightBlack: token('dim'),
    white: token('ansi-white'),
    brightWhite: '#ffffff',
    overviewRulerBorder: token('sunken'),
  };
}

/** xterm.js measures its cells once, so the font must be there first. Without it, the fallback is measured. */
export const loadFont = () => document.fonts.load(`${FONT_SIZE}px ${token('mono')}`).catch(() => undefined);

export const appearance = () => ({
  fontFamily: token('mono'),
  fontSize: FONT_SIZE,
  theme: theme(),
  // Programs choose colours for a background that they can only guess.
  minimumContrastRatio: 4.5,
  scrollbar: { width: 8 },
});

export function followColourScheme(xterm: Terminal, signal: AbortSignal) {
  onThemeChange(() => (xterm.options.theme = theme()), signal);
}
