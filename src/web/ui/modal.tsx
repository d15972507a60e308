import { Dialog } from '@base-ui/react/dialog';
import { useState, type ReactNode } from 'react';
import { holderOf } from './keep-focus.ts';

type Props = { title: string; wide?: boolean; onClose: () => void; children: ReactNode };

/** Open for as long as it is rendered. A stray click outside does not close it, since it may hold a draft. */
export function Modal({
  title,
  wide,
  onClose,
  children,
  ...focus
}: Props & Pick<Dialog.Popup.Props, 'initialFocus' | 'finalFocus'>) {
  // What the dialog does may remove the button that opened it.
  const [opener] = useState(() => document.activeElement ?? document.body);
  const [holder] = useState(() => holderOf(opener));
  return (
    <Dialog.Root open disablePointerDismissal onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="scrim" />
        <Dialog.Popup
          className={wide ? 'dialog panel wide' : 'dialog panel'}
          finalFocus={() => opener.isConnected || (holder ?? true)}
          {...focus}
        >
          <Dialog.Title>{title}</Dialog.Title>
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export const Cancel = () => <Dialog.Close className="button">Cancel</Dialog.Close>;
