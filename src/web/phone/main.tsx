/** The phone's page. Commands are set in the system's monospace, which keeps a second font out of the first load. */
import '@fontsource-variable/inter/index.css';
import '../ui/tokens.css';
import '../ui/base.css';
import '../ui/controls.css';
import '../ui/overlays.css';
import { mount } from '../ui/mount.ts';
import { PhoneGate } from './gate.tsx';
import { Screens } from './screens.tsx';

// Without one, as in a private tab, all works but push and opening offline.
if ('serviceWorker' in navigator) navigator.serviceWorker.register('/worker.js').catch(() => undefined);
mount(
  <PhoneGate>
    <Screens />
  </PhoneGate>,
);
