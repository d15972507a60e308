/** Follows the rollout file that Codex appends to. It is the only signal of a failed turn, and has the usage and limits. */
import { constants, unwatchFile, watchFile } from 'node:fs';
import { open } from 'node:fs/promises';
import pLimit from 'p-limit';
import { z } from 'zod';
import { linesForward, rowOf } from '../../jsonl.ts';
import type { Host } from '../../provider.ts';

/** Polling also finds a file that does not exist yet. */
const POLL_MS = 200;

/** Enough of the file's end to find a turn that ended while no daemon ran. */
const TAIL_BYTES = 256 * 1024;

/** An older row's limits would pass for today's. */
const FRESH_MS = 60_000;

const Tokens = z.object({ total_tokens: z.int() });
const Window = z
  .object({ used_percent: z.number(), window_minutes: z.int(), resets_at: z.int().nullish() })
  .optional()
  .catch(undefined);

const TokenCount = z.object({
  type: z.literal('token_count'),
  info: z
    .object({ total_token_usage: Tokens, last_token_usage: Tokens, model_context_window: z.number().nullish() })
    .nullish(),
  rate_limits: z.object({ primary: Window, secondary: Window }).nullish(),
});

export const TurnEnd = z.object({
  type: z.enum(['task_complete', 'turn_aborted']),
  turn_id: z.string(),
  last_agent_message: z.string().nullish(),
  error: z.object({ message: z.string(), codex_error_info: z.unknown().optional() }).nullish(),
});
export type TurnEnd = z.infer<typeof TurnEnd>;

const Row = z.object({ type: z.literal('event_msg'), timestamp: z.string(), payload: z.union([TokenCount, TurnEnd]) });

function reportFigures(host: Host, { info, rate_limits: limits }: z.infer<typeof TokenCount>, isFresh: boolean) {
  if (info) {
    const size = info.model_context_window;
    const contextPercent = size ? (100 * info.last_token_usage.total_tokens) / size : undefined;
    host.reportUsage({ tokens: info.total_token_usage.total_tokens, contextPercent });
  }
  const windows = [limits?.primary, limits?.secondary].flatMap((window) =>
    window
      ? {
          minutes: window.window_minutes,
          usedPercent: window.used_percent,
          resetsAt: window.resets_at ? window.resets_at * 1000 : undefined,
        }
      : [],
  );
  if (isFresh && windows.length > 0) host.reportLimits(windows);
}

/** Returns a function that stops it. */
export function followRollout(path: string, host: Host, onTurnEnd: (end: TurnEnd) => void) {
  const inOrder = pLimit(1);
  let offset: number | undefined;
  let stopped = false;

  async function read() {
    const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      const { size } = await file.stat();
      offset ??= Math.max(0, size - TAIL_BYTES);
      for await (const line of linesForward(file, offset, size)) {
        if (stopped) return;
        offset = line.end;
        const row = Row.safeParse(rowOf(line)).data;
        if (row?.payload.type === 'token_count')
          reportFigures(host, row.payload, Date.now() - Date.parse(row.timestamp) < FRESH_MS);
        else if (row) onTurnEnd(row.payload);
      }
    } finally {
      await file.close();
    }
  }

  // A file that cannot be read now is read at its next change.
  const onChange = () => void inOrder(read).catch(() => undefined);
  watchFile(path, { interval: POLL_MS }, onChange);
  onChange();
  return () => {
    stopped = true;
    unwatchFile(path, onChange);
  };
}
