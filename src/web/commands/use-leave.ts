import { useState } from 'react';
import { flushSync } from 'react-dom';
import { useDesk } from '../canvas/desk.ts';

/** Closes the palette or a menu. The focus goes back first, so that a command may take it elsewhere. */
export function useLeave() {
  const { open } = useDesk();
  const [before] = useState(document.activeElement);
  return (then?: () => unknown) => {
    flushSync(() => open(undefined));
    if (before instanceof HTMLElement) before.focus({ preventScroll: true });
    then?.();
  };
}
