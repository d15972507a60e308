/** A widget's place in Home's grid, and the handles that move and size it. */
import './widgets.css';
import { FoldVertical, GripVertical, X } from 'lucide-react';
import {
  useEffect,
  useRef,
  useState,
  type KeyboardEvent,
  type PointerEvent as ReactPointerEvent,
  type ReactNode,
} from 'react';
import type { Point } from '../../contract/geometry.ts';
import type { Widget } from '../../contract/home.ts';
import { HOME_GRID } from '../../contract/limits.ts';
import { useWorkspace } from '../session/session.ts';
import { IconButton } from '../ui/icon-button.tsx';
import { clamp, COLUMN_PX, ROW_PX, type Changes, type Layout } from './layout.ts';

/** The grid's own rows are this fine, so that a widget as tall as its content leaves no gap. */
const TRACK_PX = 4;

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

const onArrow = (act: (by: Point) => void) => (event: KeyboardEvent) => {
  const by = ARROWS[event.key];
  if (!by) return;
  event.preventDefault();
  act(by);
};

/** On the window, because an element that is moved in the page loses its hold on the pointer. */
function follow(layout: Layout, onMove: (event: PointerEvent) => void) {
  const ended = new AbortController();
  const { signal } = ended;
  addEventListener('pointermove', onMove, { signal });
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, () => ended.abort(), { signal });
  signal.addEventListener('abort', () => layout.save());
}

/** A corner to pull. `changeFor` gives the change for a distance in columns and rows. */
export function Sizer({
  label,
  layout,
  changeFor,
}: {
  label: string;
  layout: Layout;
  changeFor: (by: Point) => Changes;
}) {
  const scale = useWorkspace(({ settings }) => settings.uiScale);

  function onPointerDown(start: ReactPointerEvent) {
    follow(layout, ({ clientX, clientY }) => {
      const x = Math.round((clientX - start.clientX) / scale / COLUMN_PX);
      layout.preview(changeFor({ x, y: Math.round((clientY - start.clientY) / scale / ROW_PX) }));
    });
  }

  return (
    <button
      className="sizer"
      aria-label={label}
      title={label}
      onPointerDown={onPointerDown}
      onKeyDown={onArrow((by) => layout.save(changeFor(by)))}
    />
  );
}

type Props = { name: string; widget: Widget; layout: Layout; arranging: boolean; children: ReactNode };

export function Tile({ name, widget, layout, arranging, children }: Props) {
  const { kind, rows } = widget;
  const { widgets } = layout;
  const columns = Math.min(widget.columns, layout.columns);
  const box = useRef<HTMLElement>(null);
  const [height, setHeight] = useState(0);

  useEffect(() => {
    const observer = new ResizeObserver(() => setHeight(box.current?.offsetHeight ?? 0));
    if (box.current) observer.observe(box.current);
    return () => observer.disconnect();
  }, []);

  const others = widgets.filter((each) => each !== widget);
  const movedTo = (index: number) => ({ widgets: others.toSpliced(Math.max(0, index), 0, widget) });
  const sized = (size: Partial<Widget>) => ({
    widgets: widgets.map((each) => (each === widget ? { ...each, ...size } : each)),
  });

  const stretched = ({ x, y }: Point) =>
    sized({
      columns: clamp(columns + x, 1, layout.columns),
      rows: y === 0 ? rows : clamp((rows ?? Math.round(height / ROW_PX)) + y, HOME_GRID.minRows, HOME_GRID.maxRows),
    });

  /** It takes the place that another widget had when the drag began, so the two cannot swap back and forth. */
  function drag() {
    const places = [...(box.current?.parentElement?.children ?? [])].map((tile) => tile.getBoundingClientRect());
    follow(layout, ({ clientX: x, clientY: y }) => {
      const index = places.findIndex(
        ({ left, right, top, bottom }) => x >= left && x < right && y >= top && y < bottom,
      );
      if (index >= 0) layout.preview(movedTo(index));
    });
  }

  return (
    <section
      ref={box}
      className={`tile tile-${kind}`}
      aria-label={name}
      data-sized={rows && ''}
      style={{
        gridColumn: `span ${columns}`,
        gridRow: `span ${Math.ceil(height / TRACK_PX) || 1}`,
        height: rows && rows * ROW_PX,
      }}
    >
      <div className="tile-body" inert={arranging}>
        {children}
      </div>
      {arranging && (
        <div className="tile-handles">
          <button
            className="tile-grip"
            aria-label={`Move ${name}`}
            onPointerDown={drag}
            onKeyDown={onArrow(({ x, y }) => layout.save(movedTo(widgets.indexOf(widget) + x + y)))}
          >
            <GripVertical size={14} /> {name}
          </button>
          {rows && (
            <IconButton
              icon={FoldVertical}
              label={`Fit ${name} to its content`}
              onClick={() => layout.save(sized({ rows: undefined }))}
            />
          )}
          <IconButton icon={X} label={`Remove ${name}`} onClick={() => layout.save({ widgets: others })} />
          <Sizer label={`Resize ${name}`} layout={layout} changeFor={stretched} />
        </div>
      )}
    </section>
  );
}
