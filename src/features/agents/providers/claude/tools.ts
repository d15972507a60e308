/** Claude Code's tool calls, as the person is shown them. */
import { z } from 'zod';
import { commandAct, describeTools, EditFile, WriteFile, type Act } from '../tool-calls.ts';

const ExitPlan = z.object({ plan: z.string().default('The plan is in its last reply.') });
const Ask = z.object({
  questions: z.array(
    z.object({
      question: z.string(),
      options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
      multiSelect: z.boolean().default(false),
    }),
  ),
});

export const tools = describeTools({
  Bash: z.object({ command: z.string() }).transform(({ command }) => commandAct(command)),
  Write: WriteFile,
  Edit: EditFile,
  ExitPlanMode: ExitPlan.transform(({ plan }): Act => ({
    type: 'shown',
    subject: { type: 'text', lead: 'Wants to stop planning, and carry this plan out', text: plan },
  })),
  AskUserQuestion: Ask.transform(({ questions: asked }): Act => {
    const questions = asked.map(({ question, options, multiSelect }) => ({
      prompt: question,
      options,
      multiple: multiSelect,
    }));
    return { type: 'shown', subject: { type: 'questions', questions } };
  }),
});
