/** Each action's reply, for people. An action that is not listed prints its `view`, or else its fields. */
import type { ActionName, Output } from '../../contract/registry.ts';
import { visible } from '../../contract/visible.ts';
import { table } from '../format.ts';
import { agentReplies } from './agents.ts';
import { browserReplies } from './browser.ts';
import { canvasReplies } from './canvas.ts';
import { desktopReplies } from './desktops.ts';
import { deviceReplies } from './devices.ts';
import { inboxReplies } from './inbox.ts';
import { linkReplies } from './links.ts';
import { oversightReplies } from './oversight.ts';
import { pluginReplies } from './plugins.ts';
import { providerReplies } from './providers.ts';
import { reviewReplies } from './review.ts';
import { terminalReplies } from './terminals.ts';
import { workflowReplies } from './workflows.ts';
import { workspaceReplies } from './workspace.ts';

export type Replies = { [Name in ActionName]?: (output: Output<Name>) => string };

const replies: Replies = {
  ...agentReplies,
  ...browserReplies,
  ...canvasReplies,
  ...desktopReplies,
  ...deviceReplies,
  ...inboxReplies,
  ...linkReplies,
  ...oversightReplies,
  ...pluginReplies,
  ...providerReplies,
  ...reviewReplies,
  ...terminalReplies,
  ...workflowReplies,
  ...workspaceReplies,
};

export function replyText<Name extends ActionName>(name: Name, output: Output<Name>) {
  const fields = () =>
    Object.entries(output).map(([key, value]) => [key, typeof value === 'string' ? value : JSON.stringify(value)]);
  const view = 'view' in output ? visible(String(output.view)) : undefined;
  return replies[name]?.(output) ?? view ?? table([], fields());
}
