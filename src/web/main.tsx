import './ui/styles.ts';
import { Canvas } from './canvas/canvas.tsx';
import { Gate } from './session/gate.tsx';
import { mount } from './ui/mount.ts';

mount(
  <Gate>
    <Canvas />
  </Gate>,
);
