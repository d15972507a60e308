import type { ReactFlowInstance, Viewport } from '@xyflow/react';
import { boundsOf, boxOf, centreOf, encloses, type Box, type Point } from '../../contract/geometry.ts';

export const MIN_ZOOM = 0.05;
export const MAX_ZOOM = 2;

/** Further out than this, a terminal cannot be read, and cards show their summaries. */
export const FAR_ZOOM = 0.45;

/** A card that is wholly in sight, and at least this large, is left where it is when the person turns to it. */
const COMFORTABLE_ZOOM = 0.7;

/** What is larger, such as a region, is shown whole even if it then cannot be read. */
const LARGE_SIDE = 2000;

const CAMERA_KEY = 'skerry.camera';
const GLIDE_MS = 240;

/** Each tab keeps its own camera, and a new tab starts from the one used last. */
function rememberCamera(camera: Viewport) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(CAMERA_KEY, JSON.stringify(camera));
}

export function rememberedCamera() {
  const stored = sessionStorage.getItem(CAMERA_KEY) ?? localStorage.getItem(CAMERA_KEY);
  return stored === null ? undefined : (JSON.parse(stored) as Viewport);
}

function framing(box: Box, stage: Box, least: number): Viewport {
  const zoom = Math.max(least, Math.min(1, stage.width / box.width, stage.height / box.height));
  return {
    zoom,
    x: Math.round(stage.x + stage.width / 2 - (box.x + box.width / 2) * zoom),
    y: Math.round(stage.y + stage.height / 2 - (box.y + box.height / 2) * zoom),
  };
}

const glide = () => ({
  duration: matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : GLIDE_MS,
  interpolate: 'linear' as const,
});

export function createCamera(flow: ReactFlowInstance) {
  const listeners = new Set<() => void>();
  /** The part of the window that no panel covers. */
  let stage: HTMLElement | null = null;
  const area = () => boxOf((stage ?? document.body).getBoundingClientRect());

  function pointAt(onScreen: Point) {
    const { x, y, zoom } = flow.getViewport();
    return { x: Math.round((onScreen.x - x) / zoom), y: Math.round((onScreen.y - y) / zoom) };
  }

  /** The part of the canvas that lies under a part of the screen. */
  const under = (box: Box): Box => ({
    ...pointAt(box),
    width: box.width / flow.getZoom(),
    height: box.height / flow.getZoom(),
  });
  const sight = () => under(area());

  return {
    setStage: (element: HTMLElement | null) => void (stage = element),
    pointAt,
    sight,
    zoom: flow.getZoom,
    /** Those whose middle is in the window, and near enough to be read. */
    readable<Each extends Box>(boxes: Each[]) {
      const seen = under({ x: 0, y: 0, width: innerWidth, height: innerHeight });
      return flow.getZoom() < FAR_ZOOM
        ? []
        : boxes.filter((box) => encloses(seen, { ...centreOf(box), width: 0, height: 0 }));
    },
    show(box: Box) {
      if (flow.getZoom() < COMFORTABLE_ZOOM || !encloses(sight(), box))
        void flow.setViewport(
          framing(box, area(), box.width > LARGE_SIDE || box.height > LARGE_SIDE ? MIN_ZOOM : FAR_ZOOM),
          glide(),
        );
    },
    showAll(boxes: Box[], { atOnce = false } = {}) {
      if (boxes.length > 0) void flow.setViewport(framing(boundsOf(boxes), area(), MIN_ZOOM), atOnce ? {} : glide());
    },
    centreOn: ({ x, y }: Point) => void flow.setCenter(x, y, { zoom: flow.getZoom(), ...glide() }),
    zoomIn: () => void flow.zoomIn(glide()),
    zoomOut: () => void flow.zoomOut(glide()),
    actualSize: () => void flow.zoomTo(1, glide()),
    /** The board calls this when a move has ended, and subscribers hear of it. */
    onRest() {
      rememberCamera(flow.getViewport());
      for (const listener of listeners) listener();
    },
    subscribe(listener: () => void) {
      listeners.add(listener);
      return () => void listeners.delete(listener);
    },
  };
}

export type Camera = ReturnType<typeof createCamera>;
