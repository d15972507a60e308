/** The one place where features are wired to each other. */
import type { Caller } from '../contract/caller.ts';
import { listedActions } from '../contract/registry.ts';
import { startAccess } from '../features/access/index.ts';
import { startAgents } from '../features/agents/index.ts';
import { startApps } from '../features/apps/index.ts';
import { startAttention } from '../features/attention/index.ts';
import { startBrowser } from '../features/browser/index.ts';
import { startCanvas } from '../features/canvas/index.ts';
import { startDesktops } from '../features/desktop/index.ts';
import { startDevices } from '../features/devices/index.ts';
import { startEndpoints } from '../features/endpoints/index.ts';
import { startEnvironments } from '../features/environments/index.ts';
import { startFolders } from '../features/folders/index.ts';
import { startGuard } from '../features/guard/index.ts';
import { startInbox } from '../features/inbox/index.ts';
import { startLife } from '../features/life/index.ts';
import { startOversight } from '../features/oversight/index.ts';
import { startPlugins } from '../features/plugins/index.ts';
import { startReview } from '../features/review/index.ts';
import { startSandbox } from '../features/sandbox/index.ts';
import { startSavedTools } from '../features/saved-tools/index.ts';
import { startSettings } from '../features/settings/index.ts';
import { startTelemetry } from '../features/telemetry/index.ts';
import { startTerminals } from '../features/terminals/index.ts';
import { startWake } from '../features/wake/index.ts';
import { startWindows } from '../features/windows/index.ts';
import { startWorkflows } from '../features/workflows/index.ts';
import { startWorkspace } from '../features/workspace/index.ts';
import type { Kernel } from '../kernel/kernel.ts';
import type { Dispatch } from '../kernel/pipeline.ts';

export async function startFeatures(kernel: Kernel, dispatch: Dispatch) {
  const settings = startSettings(kernel);
  const canvas = startCanvas(kernel, settings);
  const folders = startFolders(kernel);
  const endpoints = startEndpoints(kernel);
  const inbox = startInbox(kernel);
  const wake = startWake(kernel, inbox, settings);
  const plugins = startPlugins(kernel, dispatch);
  const guard = startGuard(kernel, inbox, settings, plugins.decide);
  const sandbox = startSandbox(kernel, settings, guard);
  const terminals = await startTerminals(kernel, settings, sandbox.confine);
  const sandboxHandlers = sandbox.attend(terminals);
  const access = startAccess(kernel, terminals);
  const environments = startEnvironments(kernel, guard, inbox, plugins.environments);
  const agents = startAgents(kernel, {
    terminals,
    environments,
    inbox,
    folders,
    endpoints,
    settings,
    guard,
    extendLaunch: plugins.extendLaunch,
    meter: wake.meter,
  });
  const review = startReview(kernel, { agents, canvas, environments });
  const attention = startAttention(kernel, settings, agents.list);
  const devices = startDevices(kernel, inbox, { projects: folders.projects, agents: agents.list });
  const savedTools = startSavedTools(kernel);
  const browser = startBrowser(kernel, {
    settings,
    guard,
    savedTools,
    cardOf: canvas.find,
    forwardedPorts: (id) =>
      terminals.list().flatMap(({ owner, ports = [] }) => (owner === id ? ports.map(({ port }) => port) : [])),
  });
  const workflows = startWorkflows(kernel, { agents, inbox, guard });
  const apps = startApps(kernel, { terminals, browser: browser.handlers, show: agents.share });
  function announce(text: string) {
    agents.say(text);
    wake.tellLead('daemon', text);
  }
  const markClean = startLife(kernel, { agents: agents.list, terminals: terminals.list, announce });
  const desktops = await startDesktops(kernel, {
    settings: settings.current,
    guard,
    savedTools,
    sandboxOf: terminals.sandboxOf,
  });
  // Any other child of the keeper's is one whose record was removed just before a crash.
  await kernel.keeper.request('retain', { ids: [...terminals.list(), ...desktops.list()].map(({ id }) => id) });
  const workspace = startWorkspace(kernel, {
    settings: settings.current,
    settingsProblems: settings.problems,
    agents: agents.list,
    terminals: terminals.list,
    projects: folders.projects,
    said: agents.lastSaid,
    desktops: desktops.list,
    reviews: review.list,
    tabs: browser.list,
    runs: workflows.list,
    plugins: plugins.list,
    items: inbox.list,
    cards: canvas.list,
    home: canvas.home,
  });

  function roleOf(caller: Caller) {
    if (caller.kind !== 'agent') return 'link';
    if (agents.find(caller.id)?.lead) return 'lead';
    return workflows.toolsOf(caller).length > 0 ? 'orchestrator' : 'agent';
  }

  return {
    announce,
    handlers: {
      ...access.handlers,
      ...agents.handlers,
      ...apps.handlers,
      ...attention.handlers,
      ...browser.handlers,
      ...canvas.handlers,
      ...desktops.handlers,
      ...devices.handlers,
      ...endpoints.handlers,
      ...environments.handlers,
      ...folders.handlers,
      ...guard.handlers,
      ...inbox.handlers,
      ...startOversight(kernel, inbox).handlers,
      ...plugins.attend({ canvas, inbox, terminals, agents: agents.list, roleOf }),
      ...review.handlers,
      ...sandboxHandlers,
      ...savedTools.handlers,
      ...settings.handlers,
      ...startTelemetry(kernel, access.hubs, dispatch).handlers,
      ...terminals.handlers,
      ...startWindows(kernel, savedTools).handlers,
      ...workflows.handlers,
      ...workspace.handlers,
      ...wake.deliver(agents.post, { ...agents.handlers, ...terminals.handlers, ...workflows.handlers }),
    },
    guard: guard.forActions(agents.isApprovedRun),
    vet: devices.vet,
    serveDevices: devices.serve,
    toolsFor: (caller: Caller) => listedActions(caller, workflows.toolsOf(caller)),
    servePluginPage: plugins.servePage,
    watch: terminals.watch,
    state: workspace.state,
    identifyProcess: access.identifyProcess,
    openRelay: access.openRelay,
    beforeQuit: browser.close,
    stop() {
      inbox.stop();
      markClean();
    },
  };
}
