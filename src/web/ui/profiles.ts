import type { Profile } from '../../contract/caller.ts';

export const PROFILES: Record<Profile, { name: string; hint: string }> = {
  plan: { name: 'Plan', hint: 'Reads and plans; changes nothing' },
  ask: { name: 'Ask', hint: 'Asks before it edits or runs' },
  auto: { name: 'Auto', hint: 'Never asks, inside a sandbox' },
  unconfined: { name: 'Unconfined', hint: 'Never asks, with no sandbox' },
};
