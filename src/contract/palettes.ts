/** Terminals' colours. Views paint with them and the daemon reports them, so both read this table. */

export type Scheme = 'dark' | 'light';

/** The foreground, the background, and the sixteen that programs choose by number. */
function palette(colours: string) {
  const [foreground = '', background = '', ...ansi] = colours.split(/\s+/).map((hex) => `#${hex}`);
  return { foreground, background, ansi };
}

const SOLARIZED = `073642 dc322f 859900 b58900 268bd2 d33682 2aa198 eee8d5
  002b36 cb4b16 586e75 657b83 839496 6c71c4 93a1a1 fdf6e3`;

/** docs/terminals.md credits those that are not Skerry's own. */
const PALETTES = {
  dark: palette(`e7eaf0 111317
    2a2f38 f47b7b 5fd0a5 e5c07b 6ea8fe c792ea 63cdda c9cfda
    98a1b0 f47b7b 5fd0a5 e5c07b 6ea8fe c792ea 63cdda ffffff`),
  light: palette(`171a20 fafbfc
    171a20 bd2c2c 0a7350 856100 1d5fd0 8a3fc0 0b7285 d9dde5
    566070 bd2c2c 0a7350 856100 1d5fd0 8a3fc0 0b7285 ffffff`),
  'solarized-dark': palette(`839496 002b36 ${SOLARIZED}`),
  'solarized-light': palette(`657b83 fdf6e3 ${SOLARIZED}`),
  gruvbox: palette(`ebdbb2 282828
    282828 cc241d 98971a d79921 458588 b16286 689d6a a89984
    928374 fb4934 b8bb26 fabd2f 83a598 d3869b 8ec07c ebdbb2`),
  nord: palette(`d8dee9 2e3440
    3b4252 bf616a a3be8c ebcb8b 81a1c1 b48ead 88c0d0 e5e9f0
    4c566a bf616a a3be8c ebcb8b 81a1c1 b48ead 8fbcbb eceff4`),
  dracula: palette(`f8f8f2 282a36
    21222c ff5555 50fa7b f1fa8c bd93f9 ff79c6 8be9fd f8f8f2
    6272a4 ff6e6e 69ff94 ffffa5 d6acff ff92df a4ffff ffffff`),
};

export type Palette = typeof PALETTES.dark;
type Name = keyof typeof PALETTES;

export const PALETTE_NAMES = Object.keys(PALETTES) as Name[];

export const paletteOf = (chosen: Name | 'theme', scheme: Scheme) => PALETTES[chosen === 'theme' ? scheme : chosen];

/** One of the 256: the palette's sixteen, then a cube of six levels, then greys. */
export function colourAt(index: number, { ansi }: Palette) {
  const levels = [36, 6, 1].map((place) => Math.floor((index - 16) / place) % 6);
  const channels = levels.map((level) => (index >= 232 ? 8 + 10 * (index - 232) : level && 55 + 40 * level));
  return ansi[index] ?? `#${channels.map((value) => value.toString(16).padStart(2, '0')).join('')}`;
}
