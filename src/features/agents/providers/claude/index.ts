/** Claude Code: hooks for turns, tools and requests, and its status file for what fires no hook. */
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import type { Provider } from '../../provider.ts';
import { drive } from './driver.ts';
import { LASTING_FLAGS, plan } from './plan.ts';
import { conversations, readRow } from './transcript.ts';

export const claude: Provider = {
  id: 'claude',
  name: BUILT_IN_PROVIDERS.claude,
  command: 'claude',
  install: 'npm install -g @anthropic-ai/claude-code',
  face: 'terminal',
  apiProtocols: ['anthropic'],
  reportsLimits: true,
  lastingFlags: LASTING_FLAGS,
  plan,
  drive,
  readRow,
  conversations,
};
