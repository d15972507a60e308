import { z } from 'zod';
import type { Grant } from './device-grants.ts';
import type { Permission } from './permissions.ts';

/** From tight to loose. */
export const Profile = z.enum(['plan', 'ask', 'auto', 'unconfined']);
export type Profile = z.infer<typeof Profile>;

export function isLooser(profile: Profile, than: Profile) {
  return Profile.options.indexOf(profile) > Profile.options.indexOf(than);
}

/** An agent, inside Skerry or linked from outside, acting within a profile; or a plugin, within its permissions too. */
export type Delegate = {
  kind: 'agent' | 'link' | 'plugin';
  id: string;
  name: string;
  profile: Profile;
  cwd: string;
  permissions?: Permission[];
};

/**
 * `via` names the agent CLI, outside Skerry, that ran the command on the person's behalf, and `session` its conversation.
 * Both are labels that the process gave itself.
 * On a paired `device`, the person may call only what its grants open.
 */
export type Person = {
  kind: 'person';
  via?: string;
  session?: string;
  device?: { id: string; name: string; grants: Grant[] };
};

export type Caller = Person | Delegate;

/** `person`, or the id of an agent or link: who owns something, or did something. */
export function idOf(caller: Caller) {
  return caller.kind === 'person' ? 'person' : caller.id;
}

/** An agent CLI outside Skerry acts for the person, and is an agent all the same. */
export const isAutomated = (caller: Caller) => caller.kind !== 'person' || caller.via !== undefined;

/** A workflow's run owns the agents that are its steps. */
export const isRun = (owner: string) => owner.startsWith('r_');

/** As the person is shown it. */
export const nameOf = (caller: Caller) => (caller.kind === 'person' ? (caller.via ?? 'You') : caller.name);
