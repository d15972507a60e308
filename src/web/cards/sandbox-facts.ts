import type { Terminal } from '../../contract/terminal.ts';
import type { Fact } from './card-frame.tsx';

/** The servers in a terminal's sandbox, and whether it has one. */
export function sandboxFacts({ sandbox, ports = [] }: Pick<Terminal, 'sandbox' | 'ports'>): Fact[] {
  if (sandbox === undefined)
    return [{ text: 'Not sandboxed', hint: 'It runs as you, and can reach whatever you can.' }];
  return [
    { text: 'Sandboxed', hint: `It writes only to ${sandbox}, and sees none of your other credentials.` },
    ...ports.map(({ port, inside }) => ({
      text: `:${port}`,
      hint: `Open the server that listens on port ${inside} in its sandbox`,
      href: `http://localhost:${port}/`,
    })),
  ];
}
