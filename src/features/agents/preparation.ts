/** From an agent's record to the program that one run of it starts, with its token and its launch files. */
import { mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { SkerryError } from '../../contract/errors.ts';
import type { PluginChoices } from '../../contract/plugin.ts';
import { withoutProxy, type Env } from '../../platform/environment.ts';
import { isWithin } from '../../platform/folders.ts';
import { disarmed } from '../../platform/sandbox-support.ts';
import { folderOfCli, pathBeyond, rootsOf } from '../sandbox/index.ts';
import { requireCli } from './discovery.ts';
import { lastingArgs } from './lasting-args.ts';
import type { Parts } from './parts.ts';
import { requireGate } from './profiles.ts';
import type { Launch, Provider } from './provider.ts';
import type { AgentRecord } from './records.ts';
import { planTether } from './remote.ts';

export type Start = { env: Env; args: string[]; prompt?: string; conversation?: string; plugins?: PluginChoices };

export function createPreparation(parts: Parts) {
  const { kernel, records, providers, endpoints, settings, environments } = parts;
  const { callers, home, url } = kernel;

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

  return async function prepare(agent: AgentRecord, { args, prompt, conversation, ...start }: Start) {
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
  };
}
