import { Toast } from '@base-ui/react/toast';
import { Check, CircleAlert, X } from 'lucide-react';
import { IconButton } from './icon-button.tsx';
import { Prose } from './prose.tsx';

/** Long enough to read a cause and a next step. */
const SHOWN_MS = 10_000;

function List() {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      className="toast panel"
      aria-label={toast.type === 'done' ? 'Done' : 'Something failed'}
      swipeDirection={[]}
    >
      {toast.type === 'done' ? <Check size={16} /> : <CircleAlert size={16} className="problem" />}
      <Toast.Description>
        {typeof toast.description === 'string' && <Prose text={toast.description} />}
      </Toast.Description>
      <Toast.Action className="button" />
      <Toast.Close render={<IconButton icon={X} label="Dismiss" />} />
    </Toast.Root>
  ));
}

export function Toasts({ manager }: { manager: ReturnType<typeof Toast.createToastManager> }) {
  return (
    <Toast.Provider toastManager={manager} timeout={SHOWN_MS}>
      <Toast.Portal>
        <Toast.Viewport className="toasts">
          <List />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  );
}
