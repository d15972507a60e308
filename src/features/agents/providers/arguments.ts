/** What every adapter does with a launch's arguments and settings. */
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { SkerryError } from '../../../contract/errors.ts';
import type { Env } from '../../../platform/environment.ts';
import type { Launch } from '../provider.ts';

/** `reserved` matches the arguments that would loosen the profile, or switch the signals off. */
export function refuseReserved(name: string, args: string[], reserved: RegExp) {
  const found = args.map((arg) => reserved.exec(arg)?.[0]).find(Boolean);
  if (found)
    throw new SkerryError(
      'BAD_REQUEST',
      `${found} would override the profile or the hooks that Skerry gives ${name}. Leave it out, and choose a profile.`,
    );
}

export const option = (flag: string, value?: string) => (value === undefined ? [] : [`${flag}=${value}`]);

export function modelForEndpoint(name: string, { model }: Launch) {
  if (model !== undefined) return model;
  throw new SkerryError(
    'BAD_REQUEST',
    `${name} needs a model to use an endpoint. Name one at the launch, or in the endpoint.`,
  );
}

export const userHomeIn = (env: Env) => env.HOME ?? homedir();

/** A CLI's own folder, which `variable` can move from its place in the home. */
export const folderOf = (variable: string, usual: string) => (cwd: string, env: Env) =>
  resolve(cwd, env[variable] || join(userHomeIn(env), usual));

/** The place that a variable names, for a CLI that expands `~` in it. */
export function placeIn(variable: string, cwd: string, env: Env) {
  const path = env[variable]?.replace(/^~(?=\/|$)/, () => userHomeIn(env));
  return path ? resolve(cwd, path) : undefined;
}

/** After a reboot the launch's environment is gone, and the conversation is where that one said. For the env and the memo. */
export function lasting({ memo, env }: Launch, ...variables: string[]): Env {
  const entries = variables.flatMap((variable) => {
    const value = memo[variable] ?? env[variable];
    return value === undefined ? [] : [[variable, value] as const];
  });
  return Object.fromEntries(entries);
}
