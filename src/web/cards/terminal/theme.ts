/** The font, cell and colours that both forms of a terminal are drawn with, so that one can replace the other unseen. */
import type { ITerminalOptions, ITheme } from '@xterm/xterm';
import { colourAt, type Palette } from '../../../contract/palettes.ts';
import type { Settings } from '../../../contract/settings.ts';

export type Font = Pick<Settings, 'fontFamily' | 'fontSize'>;

export const SCROLLBAR_WIDTH = 8;

/** Programs choose colours for a background that they can only guess. */
export const MIN_CONTRAST = 4.5;

const ANSI_NAMES = ['Black', 'Red', 'Green', 'Yellow', 'Blue', 'Magenta', 'Cyan', 'White'];

const BLUE = 4;

function familiesOf({ fontFamily }: Font) {
  const own = fontFamily.split(',').map((name) => name.replaceAll(/[^\p{L}\p{N} ._+-]/gu, '').trim());
  const mono = getComputedStyle(document.documentElement).getPropertyValue('--mono');
  return [...own.filter(Boolean).map((name) => `"${name}"`), '"Terminal Symbols"', mono].join(', ');
}

/** Cells are measured once, so the fonts must be there first. Without them, the fallback is measured. */
export const loadFonts = (font: Font) => document.fonts.load(`1px ${familiesOf(font)}`, 'W⏸').catch(() => undefined);

/** As xterm.js measures it. */
function cellOf(fontSize: number, fontFamily: string) {
  const ruler = new OffscreenCanvas(1, 1).getContext('2d') as OffscreenCanvasRenderingContext2D;
  ruler.font = `${fontSize}px ${fontFamily}`;
  const { width, fontBoundingBoxAscent: baseline, fontBoundingBoxDescent: descent } = ruler.measureText('W');
  return { width, height: Math.ceil((baseline + descent) * devicePixelRatio) / devicePixelRatio, baseline };
}

/** WebGL cuts a cell to whole pixels. At this size it has nothing to cut; the smaller one is favoured, since it fits. */
function sizeForWholePixels(fontSize: number, fontFamily: string) {
  const pixels = cellOf(fontSize, fontFamily).width * devicePixelRatio;
  return Math.ceil((100 * fontSize * Math.floor(pixels + 0.25)) / pixels + 1) / 100;
}

export function themeOf(font: Font, palette: Palette, wholePixels: boolean) {
  const fontFamily = familiesOf(font);
  const fontSize = wholePixels ? sizeForWholePixels(font.fontSize, fontFamily) : font.fontSize;
  return {
    fontFamily,
    fontSize,
    cell: cellOf(fontSize, fontFamily),
    ...palette,
    selection: `${colourAt(BLUE, palette)}44`,
    accent: colourAt(BLUE, palette),
  };
}

export type Theme = ReturnType<typeof themeOf>;

export function optionsOf({ fontFamily, fontSize, foreground, background, selection, ansi }: Theme): ITerminalOptions {
  const names = [...ANSI_NAMES.map((name) => name.toLowerCase()), ...ANSI_NAMES.map((name) => `bright${name}`)];
  const theme: ITheme = {
    ...Object.fromEntries(names.map((name, index) => [name, ansi[index]])),
    foreground,
    background,
    cursor: foreground,
    cursorAccent: background,
    selectionBackground: selection,
    overviewRulerBorder: background,
  };
  return { fontFamily, fontSize, theme };
}
