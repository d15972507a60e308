/** What a command is, and what the table's sections share. */
import { ArrowDown, ArrowLeft, ArrowRight, ArrowUp, type LucideIcon } from 'lucide-react';
import type { Colour } from '../../contract/card.ts';
import type { Point } from '../../contract/geometry.ts';
import type { Desk } from '../canvas/desk.ts';
import type { Bindable } from './bindings.ts';

export type Command = Bindable & {
  icon: LucideIcon;
  /** The menus that list it: of the bare canvas, of one card, and of a region or a selection. */
  menus?: ('ground' | 'card' | 'group')[];
  /** Menus show it as a swatch. */
  colour?: Colour;
  when?: (desk: Desk) => boolean;
  /** `at` is where on the canvas its menu was opened. */
  run: (desk: Desk, at?: Point) => unknown;
};

export const DIRECTIONS = [
  { word: 'left', icon: ArrowLeft, x: -1, y: 0, stretch: 'narrower' },
  { word: 'right', icon: ArrowRight, x: 1, y: 0, stretch: 'wider' },
  { word: 'up', icon: ArrowUp, x: 0, y: -1, stretch: 'shorter' },
  { word: 'down', icon: ArrowDown, x: 0, y: 1, stretch: 'taller' },
];

export const onMac = (macos: string, others: string) => ({ macos, linux: others, windows: others });
export const current = ({ arrangement }: Desk) => arrangement.find(arrangement.store.getState().current);
export const hasCards = ({ arrangement }: Desk) => arrangement.cards().length > 0;
export const hasTargets = ({ arrangement }: Desk) => arrangement.targets().length > 0;
