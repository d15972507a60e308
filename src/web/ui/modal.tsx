import { Dialog } from '@base-ui/react/dialog';
import type { ReactNode } from 'react';

type Props = { title: string; wide?: boolean; onClose: () => void; children: ReactNode };

/** Open for as long as it is rendered. A stray click outside does not close it, since it may hold a draft. */
export function Modal({
  title,
  wide,
  onClose,
  children,
  ...focus
}: Props & Pick<Dialog.Popup.Props, 'initialFocus' | 'finalFocus'>) {
  return (
    <Dialog.Root open disablePointerDismissal onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Backdrop className="scrim" />
        <Dialog.Popup className={wide ? 'dialog panel wide' : 'dialog panel'} {...focus}>
          <Dialog.Title>{title}</Dialog.Title>
          {children}
        </Dialog.Popup>
      </Dialog.Portal>
    </Dialog.Root>
  );
}

export const Cancel = () => <Dialog.Close className="button">Cancel</Dialog.Close>;
