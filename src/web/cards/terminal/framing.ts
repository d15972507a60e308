import type { Terminal } from '@xterm/xterm';

/** The rows down to the cursor or the last text, whichever is lower. */
function usedRows({ buffer: { active }, rows }: Terminal) {
  let used = rows;
  while (
    used > active.cursorY + 1 &&
    !active
      .getLine(active.viewportY + used - 1)
      ?.translateToString()
      .trim()
  )
    used--;
  return used;
}

/**
 * Keeps what matters in sight without resizing the program. A grid that another viewer made larger than `room`
 * is scaled down, and when a footer leaves only `opening` of the room, the grid slides up to keep its last line there.
 */
export function frame(xterm: Terminal, room: HTMLElement, opening: HTMLElement) {
  const { element, dimensions } = xterm;
  if (!element || !dimensions) return;
  const { canvas, cell } = dimensions.css;
  const scale = Math.min(1, room.clientWidth / canvas.width, room.clientHeight / canvas.height);
  const hidden = Math.max(0, usedRows(xterm) * cell.height * scale - opening.clientHeight);
  const slide = Math.ceil(hidden / (cell.height * scale)) * cell.height * scale;
  element.style.width = `${100 / scale}%`;
  element.style.transform = `translateY(${-slide}px) scale(${scale})`;
}
