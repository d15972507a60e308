/** Qwen Code: hooks for turns, tools and requests, and its input file for messages. */
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import type { Provider } from '../../provider.ts';
import { drive } from './driver.ts';
import { plan } from './plan.ts';
import { conversations, readRow } from './transcript.ts';

export const qwen: Provider = {
  id: 'qwen',
  name: BUILT_IN_PROVIDERS.qwen,
  command: 'qwen',
  install: 'npm install -g @qwen-code/qwen-code',
  face: 'terminal',
  apiProtocols: ['anthropic', 'openai-chat'],
  lastingFlags: {
    '--add-dir': Infinity,
    '--allowed-tools': Infinity,
    '--append-system-prompt': 1,
    '--auth-type': 1,
    '--core-tools': Infinity,
    '--exclude-tools': Infinity,
    '--include-directories': Infinity,
    '--model': 1,
    '-m': 1,
    '--system-prompt': 1,
  },
  plan,
  drive,
  readRow,
  conversations,
};
