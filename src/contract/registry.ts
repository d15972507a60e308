/** The one registry of actions, and the types that follow from it. */
import type { z } from 'zod';
import { mayCall } from './action.ts';
import { activityActions } from './activity.ts';
import { agentActions } from './agent.ts';
import { appActions } from './app.ts';
import { attentionActions } from './attention.ts';
import { browserActions } from './browser.ts';
import { isAutomated, type Caller } from './caller.ts';
import { cardActions } from './card.ts';
import { chatActions } from './chat.ts';
import { controlActions } from './control.ts';
import { daemonActions } from './daemon.ts';
import { desktopFileActions } from './desktop-files.ts';
import { desktopActions } from './desktop.ts';
import { deviceActions } from './device.ts';
import { endpointActions } from './endpoint.ts';
import { environmentActions, tetherActions } from './environment.ts';
import { eventActions } from './event.ts';
import { folderActions } from './folder.ts';
import { guardActions } from './guard.ts';
import { homeActions } from './home.ts';
import { registryActions } from './hub-tools.ts';
import { inboxActions } from './inbox.ts';
import { jobActions } from './job.ts';
import { linkActions } from './link.ts';
import { messageActions } from './message.ts';
import { noteActions } from './note.ts';
import { pluginActions, sdkActions } from './plugin.ts';
import { providerActions } from './provider.ts';
import { regionActions } from './region.ts';
import { reviewActions } from './review.ts';
import { sandboxActions } from './sandbox.ts';
import { savedToolActions } from './saved-tool.ts';
import { screenshotActions } from './screenshot.ts';
import { settingsActions } from './settings.ts';
import { telemetryActions } from './telemetry.ts';
import { terminalActions } from './terminal.ts';
import { transcriptActions } from './transcript.ts';
import { viewActions } from './view.ts';
import { windowActions } from './window.ts';
import { workflowActions } from './workflow.ts';
import { workspaceActions } from './workspace.ts';

export const actions = {
  ...agentActions,
  ...messageActions,
  ...transcriptActions,
  ...chatActions,
  ...environmentActions,
  ...tetherActions,
  ...reviewActions,
  ...inboxActions,
  ...controlActions,
  ...guardActions,
  ...sandboxActions,
  ...activityActions,
  ...terminalActions,
  ...browserActions,
  ...savedToolActions,
  ...registryActions,
  ...desktopActions,
  ...desktopFileActions,
  ...screenshotActions,
  ...jobActions,
  ...windowActions,
  ...providerActions,
  ...endpointActions,
  ...workflowActions,
  ...appActions,
  ...pluginActions,
  ...sdkActions,
  ...workspaceActions,
  ...eventActions,
  ...cardActions,
  ...noteActions,
  ...regionActions,
  ...homeActions,
  ...attentionActions,
  ...folderActions,
  ...settingsActions,
  ...linkActions,
  ...deviceActions,
  ...telemetryActions,
  ...viewActions,
  ...daemonActions,
};

export type ActionName = keyof typeof actions;

/** What a caller sends. */
export type Input<Name extends ActionName> = z.input<(typeof actions)[Name]['fields']> & { requestId?: string };

/** What a handler gets: validated, with defaults filled in. */
export type Fields<Name extends ActionName> = z.output<(typeof actions)[Name]['fields']>;

export type Output<Name extends ActionName> = z.output<(typeof actions)[Name]['output']>;

export function isActionName(name: string): name is ActionName {
  return Object.hasOwn(actions, name);
}

/** The actions that help, tool lists and the reference show: all, or those a caller may call. */
export function publicActions(caller?: Caller) {
  return Object.keys(actions)
    .filter(isActionName)
    .filter((name) => !actions[name].internal && (!caller || mayCall(caller, name, actions[name])));
}

/** The tools that MCP lists. An agent gets the few that most work needs, and reaches the others by name. */
export function listedActions(caller: Caller, more: ActionName[] = []) {
  return publicActions(caller).filter((name) => actions[name].listed || more.includes(name) || !isAutomated(caller));
}
