import './ui/styles.ts';
import { createRoot } from 'react-dom/client';
import { Canvas } from './canvas/canvas.tsx';
import { Gate } from './session/gate.tsx';
import { followAppearance } from './ui/appearance.ts';

followAppearance();
createRoot(document.querySelector('#root') ?? document.body).render(
  <Gate>
    <Canvas />
  </Gate>,
);
