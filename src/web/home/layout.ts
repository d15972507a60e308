import { useRef, useState } from 'react';
import type { Home } from '../../contract/home.ts';
import { useSession, useWorkspace } from '../session/session.ts';

export const COLUMN_PX = 140;
export const ROW_PX = 32;

export type Changes = Partial<Pick<Home, 'columns' | 'widgets'>>;

export const clamp = (value: number, least: number, most: number) => Math.min(most, Math.max(least, value));

/** Home's grid, with a change that is under way shown ahead of the daemon. */
export function useLayout() {
  const { attempt } = useSession();
  const stored = useWorkspace(({ home }) => home);
  const [draft, setDraft] = useState<Changes>();
  const latest = useRef<Changes>(undefined);

  function preview(changes?: Changes) {
    latest.current = changes;
    setDraft(changes);
  }

  return {
    ...stored,
    ...draft,
    preview,
    /** With no argument, saves what was last previewed. */
    save(changes = latest.current) {
      if (!changes) return;
      preview(changes);
      void attempt('home.arrange', changes).then(() => latest.current === changes && preview(undefined));
    },
  };
}

export type Layout = ReturnType<typeof useLayout>;
