/** An agent's runs: starting its CLI, attending to it while it lives, and clearing up after it. */
import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Caller } from '../../contract/caller.ts';
import { SkerryError } from '../../contract/errors.ts';
import type { PluginChoices } from '../../contract/plugin.ts';
import { withoutProxy, type Env } from '../../platform/environment.ts';
import { isWithin, resolveFolder } from '../../platform/folders.ts';
import { disarmed } from '../../platform/sandbox-support.ts';
import { folderOfCli, pathBeyond, rootsOf } from '../sandbox/index.ts';
import { nextCondition } from './condition.ts';
import { requireCli } from './discovery.ts';
import { lastingArgs } from './lasting-args.ts';
import { isCommand, messagesOf } from './messages.ts';
import type { Parts } from './parts.ts';
import { requireGate } from './profiles.ts';
import type { Launch, Provider } from './provider.ts';
import type { AgentRecord } from './records.ts';
import { planTether } from './remote.ts';
import { startSession, type Session } from './session.ts';

type Start = { env: Env; args: string[]; prompt?: string; conversation?: string; plugins?: PluginChoices };

export function createRuns(parts: Parts) {
  const { kernel, records, terminals, providers, endpoints, settings, transcripts, environments } = parts;
  const { callers, home, url, db } = kernel;
  const sessions = new Map<string, Session>();
  const starting = new Set<string>();
  const closing = new Set<string>();
  /** Those that a reboot or a quit ended, until they have been brought back. */
  const restoring = new Set<string>();

  const attend = (id: string) => void sessions.set(id, startSession(id, parts));

  /** Ends what an agent was given for its run: its token and its launch files. */
  function release(id: string) {
    callers.revoke(id);
    rmSync(join(home.launches, id), { recursive: true, force: true });
  }

  async function apiFor({ name, apiProtocols }: Provider, endpoint: string) {
    const api = await endpoints.withKey(endpoint);
    if (apiProtocols.includes(api.protocol)) return api;
    throw new SkerryError(
      'BAD_REQUEST',
      `The endpoint ${endpoint} speaks ${api.protocol}, and ${name} takes ${apiProtocols.join(' or ') || 'no endpoint'}. Choose another.`,
    );
  }

  /** A plan may run the CLI outside the sandbox, so nothing that a sandbox wrote may be what runs. */
  function envBeyond(project: string, file: string, env: Env): Env {
    const writable = [project, ...rootsOf(settings.current())];
    if (writable.some((folder) => isWithin(file, folder) || isWithin(realpathSync(file), folder)))
      throw new SkerryError(
        'BAD_REQUEST',
        `${file} lies where the sandbox could change it. Install the CLI elsewhere.`,
      );
    return { ...disarmed(env), PATH: pathBeyond(writable, env.PATH) };
  }

  async function planHere(provider: Provider, launch: Omit<Launch, 'file'>) {
    const { file, env } = requireCli(provider, launch.env);
    const { sandbox } = launch;
    const plan = await provider.plan({
      ...launch,
      file,
      env: sandbox === undefined ? env : envBeyond(sandbox, file, env),
    });
    return { plan: { file, ...plan }, env };
  }

  async function prepare(agent: AgentRecord, { args, prompt, conversation, ...start }: Start) {
    const { id, title, cwd, profile, sandbox, memo } = agent;
    const provider = providers.get(agent.provider);
    if (profile === 'unconfined') requireGate(provider);
    if (records.isLead(agent)) parts.lead.writeInstructions();
    const api = agent.endpoint === undefined ? undefined : await apiFor(provider, agent.endpoint);
    // A CLI with no interface of its own could not be used at all without its signals.
    const signals = provider.drive !== undefined && (provider.face === 'chat' || settings.current().statusHooks);

    function writeFile(name: string, content: string) {
      mkdirSync(join(home.launches, id), { recursive: true });
      writeFileSync(join(home.launches, id, name), content);
      return join(home.launches, id, name);
    }

    const added = await parts.extendLaunch(agent, start.plugins, writeFile);
    const launch = {
      cwd,
      profile,
      sandbox,
      prompt,
      model: agent.model ?? api?.model,
      conversation,
      memo,
      api,
      signals,
      args: [...args, ...added.args],
      env: start.env,
      url,
      writeFile,
    };
    const { reach, prefix = [], ...wrapping } = await environments.wrap(id);
    if (reach && added.args.length + Object.keys(added.env).length > 0)
      throw new SkerryError(
        'BAD_REQUEST',
        'What a plugin adds to a launch stays on this machine, so it cannot be used for another.',
      );
    const { plan, env } = reach
      ? { plan: planTether(parts, agent, reach, launch), env: start.env }
      : await planHere(provider, launch);
    const token = callers.admit({ kind: 'agent', id, name: title, profile, cwd: environments.placeOf(id, cwd) });
    const ownEnv = {
      ...withoutProxy(env),
      ...added.env,
      ...wrapping.env,
      ...plan.env,
      SKERRY_URL: url,
      SKERRY_TOKEN: token,
    };
    const changes: Partial<AgentRecord> = {
      condition: { phase: signals ? 'starting' : 'mute' },
      memo: {
        ...(conversation === memo.conversation ? memo : {}),
        conversation,
        continued: conversation,
        runFolder: sandbox && process.platform === 'linux' ? join(home.launches, id) : undefined,
        cliFolder: sandbox && folderOfCli(provider.id, { ...env, ...ownEnv }),
        ...plan.memo,
      },
      usage: conversation === undefined ? undefined : agent.usage,
      args: lastingArgs(args, provider.lastingFlags),
      hasDraft: false,
    };
    const about = { id, provider: provider.id, baseUrl: api?.baseUrl };
    const [file = '', ...words] = [...prefix, plan.file, ...plan.args];
    return { run: { file, args: words, env, ownEnv, agent: about }, changes, signals };
  }

  async function exclusively(id: string, work: () => Promise<void>) {
    if (starting.has(id) || sessions.has(id)) throw new SkerryError('BUSY', `${id} is running. Close it first.`);
    starting.add(id);
    try {
      await work();
    } catch (error) {
      release(id);
      throw error;
    } finally {
      starting.delete(id);
    }
  }

  const launch = (agent: AgentRecord, start: Start, by: Caller) =>
    exclusively(agent.id, async () => {
      const { id, terminalId, title, sandbox } = agent;
      const cwd = environments.find(id)?.remote ? homedir() : agent.cwd;
      const { run, changes, signals } = await prepare(agent, start);
      await terminals.open({ id: terminalId, title, cwd, sandbox, owner: id, agentId: id }, run, by, () => {
        records.save({ ...agent, ...changes }, by);
        // It travels with the launch, and is confirmed like any other message.
        if (signals && start.prompt && !isCommand(start.prompt)) messagesOf(db, id).add(by, start.prompt, 'handed');
        db.afterCommit(() => attend(id));
      });
    });

  /** A conversation that never began cannot be continued, and there is nothing in it to lose. */
  function conversationOf(agent: AgentRecord) {
    const { conversation, continued } = agent.memo;
    return conversation === continued || transcripts.of(agent).size > 0 ? conversation : undefined;
  }

  const resume = (id: string, { env, fresh }: { env: Env; fresh: boolean }, by: Caller) =>
    exclusively(id, async () => {
      const agent = records.get(id);
      if (environments.find(id)) await environments.resume(id);
      else resolveFolder(agent.cwd);
      const { run, changes } = await prepare(agent, {
        env,
        args: agent.args,
        conversation: fresh ? undefined : conversationOf(agent),
      });
      await terminals.restart(agent.terminalId, run, by, () => {
        records.update(id, changes, by);
        db.afterCommit(() => attend(id));
      });
    });

  function onExit(id: string, exitCode?: number) {
    const condition = nextCondition(records.get(id).condition, {
      type: 'exited',
      exitCode,
      closed: closing.has(id) || undefined,
    });
    records.update(id, { condition, hasDraft: false });
    parts.inbox.withdrawAwaited(id);
    release(id);
    db.afterCommit(() => {
      sessions.get(id)?.close();
      sessions.delete(id);
    });
  }

  async function close(id: string) {
    closing.add(id);
    try {
      await terminals.close(records.get(id).terminalId);
      // One that a reboot ended is not to come back either.
      if (restoring.delete(id)) records.update(id, { condition: { phase: 'exited', closed: true } });
    } finally {
      closing.delete(id);
    }
  }

  function sessionOf(id: string) {
    const session = sessions.get(id);
    if (!session) throw new SkerryError('STALE', `${id} has ended. Continue it with \`skerry agent resume ${id}\`.`);
    return session;
  }

  return {
    launch,
    resume,
    close,
    attend,
    release,
    onExit,
    sessionOf,
    restoring,
    all: () => [...sessions.values()],
    find: (id: string) => sessions.get(id),
  };
}

export type Runs = ReturnType<typeof createRuns>;
