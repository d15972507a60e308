import { useState } from 'react';
import { messageOf } from '../../contract/errors.ts';

/** Runs one piece of work at a time, and keeps its failure to be shown in place. */
export function useSubmit() {
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });

  function submit(work: () => Promise<unknown>) {
    if (state.busy) return;
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, error: messageOf(error) }),
    );
  }

  return { ...state, submit };
}
