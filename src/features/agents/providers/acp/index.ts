/** Any agent that speaks the Agent Client Protocol, by way of Skerry's client, which runs in the agent's terminal. */
import { installation } from '../../../../platform/installation.ts';
import type { Launch, Plan, Provider } from '../../provider.ts';
import { refuseReserved } from '../arguments.ts';
import { bridgeEnv, driveBridge } from '../bridge.ts';
import { tools } from './tools.ts';

/** What the agents that we know call their ways of not asking. */
const RESERVED =
  /^(?:--(?:y|yolo|auto|always-?approve|approval-?mode|permission-?mode|dangerously[\w-]*)(?==|$)|-[a-z]*y[a-z]*(?==|$))/i;

export function planAcp(name: string, launch: Launch, acpArgs: string[]): Plan {
  refuseReserved(name, launch.args, RESERVED);
  return {
    file: process.execPath,
    args: [installation.bridges.acp, launch.file, ...acpArgs, ...launch.args],
    env: bridgeEnv(launch),
  };
}

/** `acpArgs` make the command speak the protocol. */
export const acpProvider = (
  about: Pick<Provider, 'id' | 'name' | 'command' | 'install'>,
  acpArgs: string[],
): Provider => ({
  ...about,
  face: 'chat',
  apiProtocols: [],
  plan: (launch) => planAcp(about.name, launch, acpArgs),
  drive: (host) => driveBridge(host, tools),
});
