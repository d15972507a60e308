import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { followAppearance } from './appearance.ts';

/** Starts a page. */
export function mount(view: ReactNode) {
  followAppearance();
  createRoot(document.querySelector('#root') ?? document.body).render(view);
}
