/** One terminal's place in a card. It changes between the forms, and drops the old one only when the new one shows. */
import { createStore } from 'zustand';
import type { Preview } from '../../../contract/preview.ts';
import { openEmulator, type Emulator, type Notices } from './emulator.ts';
import { sizeFor, type Room } from './framing.ts';
import { createPainter } from './painter.ts';
import type { Form, Player, Stage } from './stage.ts';

/** The pointer may cross a card on its way to another. */
const HOVER_MS = 100;

/** `room` is as large as the terminal may be, and `opening` is the part of it that can be seen. */
export type Parts = Record<'host' | 'opening' | 'room' | 'marker' | 'transcript', HTMLElement> & {
  canvas: HTMLCanvasElement;
};

export function openSurface(id: string, stage: Stage, parts: Parts) {
  const { host, opening, marker, canvas } = parts;
  const closed = new AbortController();
  const notices = createStore<Notices>(() => ({}));
  const painter = createPainter(canvas);
  const words = new Text();
  let emulator: Emulator | undefined;
  let previewing: { hz: number; leave(): void } | undefined;
  let preview: Preview | undefined;
  let hover: ReturnType<typeof setTimeout> | undefined;
  let room: Room = { width: 0, height: 0, openHeight: 0 };
  let zoom = 1;

  function readRoom(): Room {
    return { width: parts.room.clientWidth, height: parts.room.clientHeight, openHeight: opening.clientHeight };
  }

  function say(texts: string[]) {
    words.data = texts.join('\n');
  }

  function paint() {
    if (preview) say(painter.paint(preview, { ...stage.style(), room, zoom }));
  }

  function stopPreview() {
    previewing?.leave();
    previewing = undefined;
  }

  function dropPainting() {
    preview = undefined;
    painter.clear();
  }

  function dropEmulator() {
    emulator?.close();
    emulator = undefined;
    notices.setState({}, true);
  }

  function onPreview(next: Preview) {
    const isFirst = !preview;
    preview = next;
    if (isFirst) paint();
    else stage.paintSoon(paint);
    if (emulator) dropEmulator();
  }

  function take(form: Form) {
    if (form.type === 'painted' && form.hz === previewing?.hz) return;
    stopPreview();
    if (form.type === 'painted') {
      previewing = { hz: form.hz, ...stage.streams.preview(id, form.hz, onPreview) };
    } else if (form.type === 'emulated') {
      emulator ??= openEmulator({ id, stage, parts, notices, room: () => room, say, onShown: dropPainting });
      emulator.setZoom(zoom);
    } else if (emulator || preview) {
      dropEmulator();
      dropPainting();
      say([]);
    }
  }

  function redraw() {
    emulator?.refit();
    if (preview) stage.paintSoon(paint);
  }

  function claim() {
    room = readRoom();
    if (emulator) return emulator.refit(true);
    // A program that has exited has no size to set.
    void stage.session.call('terminal.resize', { id, ...sizeFor(room, stage.style().theme) }).catch(() => undefined);
  }

  const player: Player = {
    marker,
    take,
    hasFocus: () => host.contains(document.activeElement),
    isInUse: () => emulator?.isInUse() ?? false,
    measure() {
      const { left, right, top, bottom, width } = parts.room.getBoundingClientRect();
      const before = zoom;
      zoom = Number((width / room.width).toFixed(4)) || 1;
      if (zoom !== before && preview) stage.paintSoon(paint);
      const across = Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0)) / innerWidth;
      return (across * Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0))) / innerHeight;
    },
    restyle(fontChanged) {
      emulator?.restyle();
      // The old grid, scaled to fit, would undo the change. Only the view that the person is in may say so.
      if (fontChanged && document.hasFocus()) claim();
      redraw();
    },
  };

  function wake() {
    clearTimeout(hover);
    room = readRoom();
    stage.touch(player);
    return emulator as Emulator;
  }

  function onPointerMove({ buttons }: PointerEvent) {
    clearTimeout(hover);
    if (buttons === 0) hover = setTimeout(wake, HOVER_MS);
  }

  function onDrop(event: DragEvent) {
    event.preventDefault();
    if (event.dataTransfer) wake().receive(event.dataTransfer);
  }

  const { signal } = closed;
  opening.addEventListener('pointerdown', wake, { signal });
  host.addEventListener('pointermove', onPointerMove, { signal });
  host.addEventListener('pointerleave', () => clearTimeout(hover), { signal });
  host.addEventListener('dragover', (event) => event.preventDefault(), { signal });
  host.addEventListener('drop', onDrop, { signal });
  host.addEventListener('focusout', stage.settle, { signal });

  const observer = new ResizeObserver(() => {
    room = readRoom();
    redraw();
    stage.settle();
  });
  observer.observe(parts.room);
  observer.observe(opening);
  parts.transcript.replaceChildren(words);
  painter.clear();
  const leave = stage.join(player);

  return {
    notices,
    claim,
    focus: () => wake().focus(),
    find: (query?: string) => wake().find(query),
    close() {
      closed.abort();
      clearTimeout(hover);
      observer.disconnect();
      take({ type: 'absent' });
      leave();
    },
  };
}

export type Surface = ReturnType<typeof openSurface>;
