import '../ui/styles.ts';
import { Gate } from '../session/gate.tsx';
import { mount } from '../ui/mount.ts';
import { IslandPage } from './page.tsx';
import { reportShape } from './shell.ts';

reportShape();
mount(
  <Gate>
    <IslandPage />
  </Gate>,
);
