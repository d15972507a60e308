/** Pi: an extension that reports to Skerry, takes its messages, and asks before tools, as Pi itself never does. */
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import { installation } from '../../../../platform/installation.ts';
import type { Launch, Plan, Provider } from '../../provider.ts';
import { lasting, modelForEndpoint, refuseReserved } from '../arguments.ts';
import { bridgeEnv, driveBridge } from '../bridge.ts';
import { conversations, readRow, tools } from './transcript.ts';

const name = BUILT_IN_PROVIDERS.pi;

/** These leave the terminal interface, where alone the extension can ask. */
const RESERVED = /^(?:--mode|--print|-p)(?==|$)/;

function plan(launch: Launch): Plan {
  const { conversation, api, args } = launch;
  refuseReserved(name, args, RESERVED);
  const model = api ? `skerry/${modelForEndpoint(name, launch)}` : launch.model;
  const home = lasting(launch, 'PI_CODING_AGENT_DIR', 'PI_CODING_AGENT_SESSION_DIR');
  return {
    args: [
      '--extension',
      installation.bridges.pi,
      ...(model === undefined ? [] : ['--model', model]),
      ...(conversation === undefined ? [] : ['--session', conversation]),
      ...args,
    ],
    env: { ...bridgeEnv(launch), ...home },
    memo: home,
  };
}

export const pi: Provider = {
  id: 'pi',
  name,
  command: 'pi',
  install: 'npm install -g @earendil-works/pi-coding-agent',
  face: 'terminal',
  apiProtocols: ['anthropic', 'openai-chat', 'openai-responses'],
  lastingFlags: {
    '--agent-dir': 1,
    '--append-system-prompt': 1,
    '--exclude-tools': 1,
    '--extension': 1,
    '-e': 1,
    '--model': 1,
    '--no-extensions': 0,
    '--no-tools': 0,
    '--provider': 1,
    '--session-dir': 1,
    '--skill': 1,
    '--system-prompt': 1,
    '--thinking': 1,
    '--tools': 1,
  },
  plan,
  drive: (host) => driveBridge(host, tools),
  readRow,
  conversations,
};
