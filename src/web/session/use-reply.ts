import { useEffect, useState } from 'react';
import type { ActionName, Input, Output } from '../../contract/registry.ts';
import { useSession } from './session.ts';

/** The reply for this very input, once it has come. For suggestions only, since a failure just leaves it undefined. */
export function useReply<Name extends ActionName>(name: Name, input: Input<Name>) {
  const { call } = useSession();
  const asked = JSON.stringify(input);
  const [reply, setReply] = useState<{ asked: string; output: Output<Name> }>();

  useEffect(() => {
    const superseded = new AbortController();
    call(name, JSON.parse(asked) as Input<Name>, superseded.signal).then(
      (output) => setReply({ asked, output }),
      () => undefined,
    );
    return () => superseded.abort();
  }, [call, name, asked]);

  return reply?.asked === asked ? reply.output : undefined;
}
