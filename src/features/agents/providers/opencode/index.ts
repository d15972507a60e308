/** OpenCode: a plugin that reports to Skerry, takes its messages, and answers its permission requests. */
import { z } from 'zod';
import { BUILT_IN_PROVIDERS } from '../../../../contract/provider-names.ts';
import type { Provider } from '../../provider.ts';
import { driveBridge } from '../bridge.ts';
import { commandAct, describeTools, editAct } from '../tool-calls.ts';
import { conversations } from './conversations.ts';
import { plan } from './plan.ts';

const tools = describeTools({
  bash: z
    .object({ command: z.string(), workdir: z.string().optional() })
    .transform(({ command, workdir }) => commandAct(command, workdir)),
  write: z
    .object({ filePath: z.string(), content: z.string() })
    .transform(({ filePath, content }) => editAct(filePath, { after: content })),
  edit: z
    .object({ filePath: z.string(), oldString: z.string(), newString: z.string(), replaceAll: z.boolean().optional() })
    .transform((edit) =>
      editAct(edit.filePath, {
        before: edit.oldString || undefined,
        after: edit.newString,
        everywhere: edit.replaceAll,
      }),
    ),
});

export const opencode: Provider = {
  id: 'opencode',
  name: BUILT_IN_PROVIDERS.opencode,
  command: 'opencode',
  install: 'npm install -g opencode-ai',
  face: 'terminal',
  apiProtocols: ['anthropic', 'openai-chat', 'openai-responses'],
  lastingFlags: { '--agent': 1, '--mini': 0, '--model': 1, '-m': 1 },
  plan,
  drive: (host) => driveBridge(host, tools),
  conversations,
};
