import { z } from 'zod';
import { hook, ToolCall } from '../hooks.ts';

/** The hooks that we use, and of each only the fields that we use. */
export const Payload = z.discriminatedUnion('hook_event_name', [
  hook('SessionStart', { source: z.string().optional(), transcript_path: z.string().optional() }),
  hook('UserPromptSubmit', {}),
  hook('PreToolUse', ToolCall.shape),
  hook('PermissionRequest', ToolCall.shape),
  hook('PostToolUse', ToolCall.shape),
  hook('PostToolUseFailure', ToolCall.shape),
  hook('PostToolBatch', { tool_calls: z.array(ToolCall).default([]) }),
  hook('Stop', { last_assistant_message: z.string().optional(), background_tasks: z.array(z.unknown()).default([]) }),
  hook('StopFailure', { error: z.string().optional(), last_assistant_message: z.string().optional() }),
]);
export type Payload = z.infer<typeof Payload>;
