import { useEffect, useState } from 'react';
import { messageOf } from '../../contract/errors.ts';
import type { ActionName, Input, Output } from '../../contract/registry.ts';
import { useReach, useSession } from './session.ts';

/** Asks again whenever the input or `version` changes. The last reply stays until the next comes, so nothing flickers. */
export function useLoaded<Name extends ActionName>(name: Name, input: Input<Name>, version?: string) {
  const { call } = useSession();
  const online = useReach() === 'online';
  const asked = JSON.stringify([input, version]);
  const [state, setState] = useState<{ output?: Output<Name>; error?: string }>({});

  useEffect(() => {
    if (!online) return undefined;
    const superseded = new AbortController();
    call(name, (JSON.parse(asked) as [Input<Name>])[0], superseded.signal).then(
      (output) => setState({ output }),
      (error: unknown) => superseded.signal.aborted || setState({ error: messageOf(error) }),
    );
    return () => superseded.abort();
  }, [call, name, asked, online]);

  return state;
}
