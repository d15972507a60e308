/** What a note and a region share: a colour, and one field that Enter steps into and Escape out of. */
import './drawing.css';
import type { KeyboardEvent, ReactNode } from 'react';
import type { Colour } from '../../contract/card.ts';
import { isForInputMethod } from '../ui/input-method.ts';

function onKeyDown(event: KeyboardEvent<HTMLElement>) {
  const { key, target, currentTarget, nativeEvent } = event;
  if (isForInputMethod(nativeEvent)) return;
  if (key === 'Enter' && target === currentTarget) currentTarget.querySelector<HTMLElement>('input, textarea')?.focus();
  else if (key === 'Escape' || (key === 'Enter' && target instanceof HTMLInputElement))
    currentTarget.focus({ preventScroll: true });
  else return;
  event.preventDefault();
}

type Props = { kind: 'note' | 'region'; label: string; colour: Colour; children: ReactNode };

export function Drawing({ kind, label, colour, children }: Props) {
  return (
    // oxlint-disable-next-line jsx-a11y/no-noninteractive-element-interactions, jsx-a11y/no-noninteractive-tabindex -- Commands act on the one that has the focus.
    <section className={`${kind} hue-${colour}`} aria-label={label} tabIndex={0} onKeyDown={onKeyDown}>
      {children}
    </section>
  );
}
