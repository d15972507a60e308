/** Which tabs and sites an agent may use. The browser holds the person's sign-ins, so each site is theirs to allow. */
import { homedir } from 'node:os';
import { idOf, isAutomated, type Caller, type Delegate } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import { DENIED } from '../../contract/refusals.ts';
import type { Call } from '../../kernel/handlers.ts';
import type { Kernel } from '../../kernel/kernel.ts';
import { isWithin } from '../../platform/folders.ts';
import { listenersOn } from '../../platform/listeners.ts';
import { isAlive, workingFolderOf } from '../../platform/processes.ts';
import type { GuardFeature } from '../guard/index.ts';
import type { SettingsFeature } from '../settings/index.ts';
import { isLoopback, isSkerry } from './addresses.ts';
import type { OpenTab } from './tab.ts';
import type { Tabs } from './tabs.ts';

const ASKS = {
  use: { lead: 'Wants to use', concern: 'It could read and act there as you, wherever this browser is signed in.' },
  script: {
    lead: 'Wants to run scripts on',
    concern: "A script can read that site's storage, cookies and typed passwords.",
  },
};

export type Parts = {
  settings: SettingsFeature;
  guard: GuardFeature;
  /** The local ports that lead to a caller's own servers elsewhere, as in a sandbox. */
  forwardedPorts(callerId: string): number[];
};

export function createSites({ db, events }: Kernel, tabs: Tabs, { settings, guard, forwardedPorts }: Parts) {
  /** The process that was last found serving a site for a project. */
  const devServers = new Map<string, number>();

  const lastUsed = new Map<string, string>();

  const subjectOf = (site: string, right: keyof typeof ASKS) =>
    ({ type: 'text', lead: `${ASKS[right].lead} ${site} in the browser`, text: site }) as const;
  const keyOf = (site: string, right: keyof typeof ASKS) => (right === 'use' ? site : `${right} ${site}`);
  const grant = (callerId: string, site: string) => db.put('siteGrants', { callerId, site });

  async function isDevServer({ id, cwd }: Delegate, site: string) {
    const { hostname, port } = URL.canParse(`http://${site}`) ? new URL(`http://${site}`) : { hostname: '', port: '' };
    if (!isLoopback(hostname) || !port) return false;
    const known = devServers.get(`${cwd} ${site}`);
    if (forwardedPorts(id).includes(Number(port)) || (known !== undefined && isAlive(known))) return true;
    if (isWithin(homedir(), cwd)) return false;
    const pids = await listenersOn(Number(port));
    const folders = await Promise.all(pids.map(workingFolderOf));
    if (pids[0] === undefined || !folders.every((folder) => folder && isWithin(folder, cwd))) return false;
    devServers.set(`${cwd} ${site}`, pids[0]);
    return true;
  }

  async function mayUse(caller: Caller, site: string | undefined, right: keyof typeof ASKS = 'use') {
    if (isSkerry(site, tabs.ownPort))
      throw new SkerryError('FORBIDDEN', 'That tab shows Skerry itself, which is never read or driven this way.');
    if (caller.kind === 'person' || site === undefined) return true;
    if (site.endsWith(':'))
      throw new SkerryError('FORBIDDEN', `That tab shows a ${site} page, and only http and https may be used.`);
    const isGranted = db.get('SELECT 1 FROM siteGrants WHERE callerId = ? AND site = ?', caller.id, keyOf(site, right));
    return (
      isGranted !== undefined || guard.isAlwaysAllowed(caller.cwd, subjectOf(site, right)) || isDevServer(caller, site)
    );
  }

  function checkAccess(caller: Caller) {
    if (isAutomated(caller) && !settings.current().browserForAgents)
      throw new SkerryError(
        'FORBIDDEN',
        "The person has turned agents' use of the browser off (the setting browserForAgents).",
      );
  }

  /** Asks the person, if need be. `allow` lasts as long as the agent, and `always` is kept for its project. */
  async function admit({ caller, signal }: Call, site: string | undefined, right: keyof typeof ASKS = 'use') {
    checkAccess(caller);
    if ((await mayUse(caller, site, right)) || caller.kind === 'person' || site === undefined) return;
    const subject = subjectOf(site, right);
    const passage = { from: caller, stage: 'prompt' as const, deeds: [], subject: () => subject };
    if (!(await guard.approve(passage, ASKS[right].concern, signal))) throw new SkerryError('DENIED', DENIED);
    signal.throwIfAborted();
    if (!guard.isAlwaysAllowed(caller.cwd, subject)) grant(caller.id, keyOf(site, right));
  }

  /** A tab of the person's own browser exists only for the agent that it is attached to. */
  const sees = (caller: Caller, tab: OpenTab) =>
    caller.kind === 'person' || tab.record().kind === 'own' || tab.record().agentId === idOf(caller);

  /** Refs mean something only in their tab, so this is the caller's one tab only if it last used no other. */
  function onlyTabOf(caller: Caller) {
    const me = idOf(caller);
    const [only, second] = tabs.all().filter((tab) => [tab.record().owner, tab.record().agentId].includes(me));
    if (only && !second && (lastUsed.get(me) ?? only.id) === only.id) return only.id;
    throw new SkerryError('BAD_REQUEST', 'Give the `id` of the tab that you mean. browser.tabs lists them.');
  }

  function tabFor(given: string | undefined, caller: Caller) {
    checkAccess(caller);
    const id = given ?? onlyTabOf(caller);
    const tab = tabs.find(id);
    if (!tab || !sees(caller, tab))
      throw new SkerryError('NOT_FOUND', `There is no tab ${id}. browser.tabs lists them.`);
    lastUsed.set(idOf(caller), id);
    return tab;
  }

  events.subscribe((event) => {
    if (event.type !== 'agent.removed' && event.type !== 'link.revoked') return;
    lastUsed.delete(event.id);
    db.run('DELETE FROM siteGrants WHERE callerId = ?', event.id);
    for (const tab of tabs.all()) if (tab.record().agentId === event.id) detach(tab);
  });

  function detach(tab: OpenTab) {
    const { kind, agentId } = tab.record();
    db.run('DELETE FROM siteGrants WHERE callerId = ? AND site = ?', agentId, tab.site());
    if (kind === 'connected') tab.remove();
    else tab.attach(undefined);
  }

  return {
    admit,
    mayUse,
    tabFor,
    detach,
    tabsFor(caller: Caller) {
      checkAccess(caller);
      return tabs.all().filter((tab) => sees(caller, tab));
    },
    /** A page can go elsewhere at any moment, so this follows each reading and precedes each step. */
    async check(tab: OpenTab, caller: Caller) {
      const site = tabFor(tab.id, caller).site();
      if (!(await mayUse(caller, site)))
        throw new SkerryError(
          'FORBIDDEN',
          `The tab is now on ${site}, which you may not use yet. Look at it, and the person is asked.`,
        );
    },
    attach(tab: OpenTab, agentId: string, site = tab.site()) {
      if (site !== undefined) grant(agentId, site);
      tab.attach(agentId);
    },
  };
}

export type Sites = ReturnType<typeof createSites>;
