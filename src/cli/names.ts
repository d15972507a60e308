import { SkerryError } from '../contract/errors.ts';
import { call } from './daemon-address.ts';

const agents = async () => (await call('agent.list', {})).agents;
const terminals = async () => (await call('terminal.list', {})).terminals;

/** What the `id` of each command can stand for. */
const CANDIDATES: Record<string, () => Promise<{ id: string; title: string }[]>> = {
  agent: agents,
  review: agents,
  terminal: terminals,
  attach: async () => [...(await agents()), ...(await terminals()).filter(({ agentId }) => !agentId)],
};

/** Takes a whole title, or the start of an id, for that id. What matches nothing is left for the daemon to refuse. */
export async function idNamed(command: string, name: string) {
  if (/^[a-z]_\w{8}$/.test(name)) return name;
  const found = (await CANDIDATES[command]?.())?.filter(
    ({ id, title }) => title.toLowerCase() === name.toLowerCase() || (/^._./.test(name) && id.startsWith(name)),
  );
  if (found && found.length > 1)
    throw new SkerryError('BAD_REQUEST', `"${name}" could be ${found.map(({ id }) => id).join(' or ')}. Give the id.`);
  return found?.[0]?.id ?? name;
}
