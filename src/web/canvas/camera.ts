import { useReactFlow, type Rect, type Viewport } from '@xyflow/react';
import { useMemo, type RefObject } from 'react';

export const MIN_ZOOM = 0.08;
export const MAX_ZOOM = 2;

/** Further out than this, a terminal cannot be read, and cards show their summaries. */
export const FAR_ZOOM = 0.45;

/** A card that is wholly in sight, and at least this large, is left where it is when the person turns to it. */
const COMFORTABLE_ZOOM = 0.7;

const CAMERA_KEY = 'skerry.camera';
const GLIDE_MS = 240;

/** Each tab keeps its own camera, and a new tab starts from the one used last. */
export function rememberCamera(camera: Viewport) {
  for (const storage of [sessionStorage, localStorage]) storage.setItem(CAMERA_KEY, JSON.stringify(camera));
}

export function rememberedCamera() {
  const stored = sessionStorage.getItem(CAMERA_KEY) ?? localStorage.getItem(CAMERA_KEY);
  return stored === null ? undefined : (JSON.parse(stored) as Viewport);
}

function framing(box: Rect, stage: Rect, least: number): Viewport {
  const zoom = Math.max(least, Math.min(1, stage.width / box.width, stage.height / box.height));
  return {
    zoom,
    x: Math.round(stage.x + stage.width / 2 - (box.x + box.width / 2) * zoom),
    y: Math.round(stage.y + stage.height / 2 - (box.y + box.height / 2) * zoom),
  };
}

function isInSight(box: Rect, stage: DOMRect, { x, y, zoom }: Viewport) {
  const { left, right, top, bottom } = new DOMRect(
    x + box.x * zoom,
    y + box.y * zoom,
    box.width * zoom,
    box.height * zoom,
  );
  return left >= stage.left && right <= stage.right && top >= stage.top && bottom <= stage.bottom;
}

function boundsOf(boxes: Rect[]): Rect {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  return {
    x,
    y,
    width: Math.max(...boxes.map((box) => box.x + box.width)) - x,
    height: Math.max(...boxes.map((box) => box.y + box.height)) - y,
  };
}

const glide = () => ({
  duration: matchMedia('(prefers-reduced-motion: reduce)').matches ? 0 : GLIDE_MS,
  interpolate: 'linear' as const,
});

/** `stage` is the part of the window that no panel covers. */
export function useCamera(stage: RefObject<HTMLElement | null>) {
  const flow = useReactFlow();
  return useMemo(() => {
    const area = () => (stage.current ?? document.body).getBoundingClientRect();
    return {
      show(box: Rect) {
        const now = flow.getViewport();
        if (now.zoom < COMFORTABLE_ZOOM || !isInSight(box, area(), now))
          void flow.setViewport(framing(box, area(), FAR_ZOOM), glide());
      },
      showAll(boxes: Rect[], { atOnce = false } = {}) {
        if (boxes.length > 0) void flow.setViewport(framing(boundsOf(boxes), area(), MIN_ZOOM), atOnce ? {} : glide());
      },
      zoomIn: () => void flow.zoomIn(glide()),
      zoomOut: () => void flow.zoomOut(glide()),
      actualSize: () => void flow.zoomTo(1, glide()),
    };
  }, [flow, stage]);
}

export type Camera = ReturnType<typeof useCamera>;
