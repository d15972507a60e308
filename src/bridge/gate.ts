/** What every bridge does before a tool runs. */
import type { BridgeCall } from '../contract/bridge.ts';
import { READS_ONLY, UNCHECKED } from '../contract/refusals.ts';
import type { Link } from './link.ts';

/** Resolves to the reason for which the call must not run, if there is one. It fails closed. */
export async function beforeTool(
  link: Link,
  call: BridgeCall,
  { changes, turn }: { changes: boolean; turn?: AbortSignal },
) {
  if (changes && link.launch.profile === 'plan') return READS_ONLY;
  const reply = await link.gate(call, turn).catch(() => undefined);
  return reply?.passed ? undefined : (reply?.refusal ?? UNCHECKED);
}

/** Asks in Skerry and in the terminal at once. The first answer counts, and the other prompt is withdrawn. */
export async function isAllowed(
  link: Link,
  call: BridgeCall,
  askHere: (signal: AbortSignal) => Promise<boolean>,
  turn?: AbortSignal,
) {
  const asking = new AbortController();
  const signal = turn ? AbortSignal.any([turn, asking.signal]) : asking.signal;
  const inSkerry = link.ask({ bridge: 'approval', call }, signal).then(([verdict]) => verdict === 'allow');
  const allowed = await Promise.race([inSkerry, askHere(signal)]).finally(() => asking.abort());
  if (allowed) link.report({ type: 'allowed', call });
  return allowed;
}
