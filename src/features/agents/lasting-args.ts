import type { Provider } from './provider.ts';

/** The arguments that a resumed agent gets again. Any other might be a prompt, or name another conversation. */
export function lastingArgs(args: string[], flags: Provider['lastingFlags'] = {}) {
  const kept: string[] = [];
  let wanted = 0;
  for (const arg of args) {
    if (arg === '--') break;
    if (arg.startsWith('-')) {
      const [name = '', inline] = arg.split('=', 2);
      const count = Object.hasOwn(flags, name) ? flags[name] : undefined;
      if (count !== undefined) kept.push(arg);
      wanted = inline === undefined ? (count ?? 0) : 0;
    } else if (wanted-- > 0) kept.push(arg);
  }
  return kept;
}
