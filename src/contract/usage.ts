/** What the CLIs themselves report of their use. A figure that a CLI does not report is absent, never zero. */
import { z } from 'zod';

export const Usage = z.object({
  tokens: z.int().optional().describe('As the CLI counts them: in the whole conversation, or in its context'),
  costUsd: z.number().optional(),
  contextPercent: z.number().optional(),
});
export type Usage = z.infer<typeof Usage>;

export const LimitWindow = z.object({
  minutes: z.int().describe('How long the window is'),
  usedPercent: z.number(),
  resetsAt: z.int().optional(),
});
export type LimitWindow = z.infer<typeof LimitWindow>;
