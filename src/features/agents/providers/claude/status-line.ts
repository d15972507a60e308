/** Only the status line's command is told the cost, the context and the limits. Ours replaces the person's, so it runs theirs too. */
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Host } from '../../provider.ts';
import { HOOK_COMMAND } from '../hooks.ts';

const OwnSettings = z.object({ statusLine: z.looseObject({ command: z.string() }) });

function statusLineIn(path: string) {
  try {
    // A pipe, which a sandboxed agent could leave for its child, would never end.
    if (!statSync(path).isFile()) return undefined;
    return OwnSettings.parse(JSON.parse(new TextDecoder().decode(readFileSync(path)))).statusLine;
  } catch {
    return undefined;
  }
}

/** The CLI runs no status line before the folder is trusted, so a project's own is as safe here as it was. */
export function statusLineFor(cwd: string, configFolder: string) {
  const files = [
    join(cwd, '.claude/settings.local.json'),
    join(cwd, '.claude/settings.json'),
    join(configFolder, 'settings.json'),
  ];
  const own = files.map(statusLineIn).find(Boolean);
  const report = `${HOOK_COMMAND} >/dev/null`;
  const command = own
    ? `input=$(cat)\nprintf %s "$input" | ${report} &\nprintf %s "$input" | (\n${own.command}\n)`
    : report;
  return { ...own, type: 'command', command };
}

const figure = z.number().optional().catch(undefined);
const Window = z.object({ used_percentage: z.number(), resets_at: figure }).optional().catch(undefined);

const StatusLine = z.object({
  session_id: z.string(),
  cost: z.object({ total_cost_usd: figure }),
  context_window: z.object({ total_input_tokens: figure, total_output_tokens: figure, used_percentage: figure }),
  rate_limits: z.object({ five_hour: Window, seven_day: Window }).optional().catch(undefined),
});

export function takeStatusLine(raw: unknown, host: Host) {
  const line = StatusLine.safeParse(raw).data;
  if (!line || line.session_id !== host.memo().conversation) return;
  const {
    total_input_tokens: input = 0,
    total_output_tokens: output = 0,
    used_percentage: contextPercent,
  } = line.context_window;
  if (input + output > 0)
    host.reportUsage({ tokens: input + output, costUsd: line.cost.total_cost_usd, contextPercent });

  const windows = [
    [5 * 60, line.rate_limits?.five_hour],
    [7 * 24 * 60, line.rate_limits?.seven_day],
  ] as const;
  host.reportLimits(
    windows.flatMap(([minutes, window]) =>
      window
        ? {
            minutes,
            usedPercent: window.used_percentage,
            resetsAt: window.resets_at && Math.round(window.resets_at * 1000),
          }
        : [],
    ),
  );
}
