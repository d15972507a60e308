/** The person's pointer and keys, as a tab takes them. */
import type { KeyboardEvent, MouseEvent } from 'react';
import type { PersonInput } from '../../../contract/browser-screen.ts';
import { isForInputMethod } from '../../ui/input-method.ts';

const BUTTONS = ['left', 'middle', 'right'] as const;

/** A browser with no window has no menu to run these on a Mac. */
const COMMANDS = { a: 'selectAll', z: 'undo', Z: 'redo' } as const;

const modifiersOf = ({ altKey, ctrlKey, metaKey, shiftKey }: MouseEvent | KeyboardEvent) =>
  Number(altKey) + Number(ctrlKey) * 2 + Number(metaKey) * 4 + Number(shiftKey) * 8;

/** In the page's pixels, whatever the canvas's zoom. */
export function pointOf(event: MouseEvent<HTMLElement>) {
  const { left, top, width } = event.currentTarget.getBoundingClientRect();
  const scale = event.currentTarget.offsetWidth / width;
  return { x: (event.clientX - left) * scale, y: (event.clientY - top) * scale, modifiers: modifiersOf(event) };
}

export function mouseInput(
  type: 'mousePressed' | 'mouseReleased' | 'mouseMoved',
  event: MouseEvent<HTMLElement>,
): PersonInput {
  const { button, buttons, detail } = event;
  const held = buttons & 1 ? 'left' : 'none';
  return {
    type,
    ...pointOf(event),
    buttons,
    clickCount: detail,
    button: type === 'mouseMoved' ? held : (BUTTONS[button] ?? 'none'),
  };
}

/** Nothing for a key that arrives as something else: a composition, a paste or a copy. */
export function keyInput(type: 'keyDown' | 'keyUp', event: KeyboardEvent): PersonInput | undefined {
  const { key, code, keyCode, ctrlKey, metaKey, shiftKey } = event.nativeEvent;
  const isChord = (ctrlKey || metaKey) && !event.getModifierState('AltGraph');
  const isClipboard = (isChord && /^[cvx]$/i.test(key)) || (shiftKey && key === 'Insert');
  if (isForInputMethod(event.nativeEvent) || key === 'Dead' || isClipboard) return undefined;
  const character = Array.from(key).length === 1 && !isChord ? key : undefined;
  const text = key === 'Enter' ? '\r' : character;
  const command = metaKey ? COMMANDS[(shiftKey ? key.toUpperCase() : key) as keyof typeof COMMANDS] : undefined;
  const pressed = type === 'keyDown' && { text, commands: command && [command] };
  return {
    type,
    key,
    code,
    windowsVirtualKeyCode: keyCode,
    modifiers: isChord || !text ? modifiersOf(event) : Number(shiftKey) * 8,
    ...pressed,
  };
}
