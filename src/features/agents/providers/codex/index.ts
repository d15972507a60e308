/** Codex: hooks for turns, tools and requests, and its rollout file for failures, usage and limits, which fire no hook. */
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import type { Provider } from '../../provider.ts';
import { drive } from './driver.ts';
import { plan } from './plan.ts';
import { conversations, readRow } from './transcript.ts';

export const codex: Provider = {
  id: 'codex',
  name: BUILT_IN_PROVIDERS.codex,
  command: 'codex',
  install: 'npm install -g @openai/codex',
  face: 'terminal',
  apiProtocols: ['openai-responses'],
  reportsLimits: true,
  lastingFlags: {
    '--config': 1,
    '-c': 1,
    '--disable': 1,
    '--enable': 1,
    '--local-provider': 1,
    '--model': 1,
    '-m': 1,
    '--no-alt-screen': 0,
    '--oss': 0,
    '--profile': 1,
    '-p': 1,
    '--search': 0,
  },
  plan,
  drive,
  readRow,
  conversations,
};
