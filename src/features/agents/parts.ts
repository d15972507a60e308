import type { Kernel } from '../../kernel/kernel.ts';
import type { createTopic } from '../../kernel/topic.ts';
import type { Endpoints } from '../endpoints/index.ts';
import type { Folders } from '../folders/index.ts';
import type { GuardFeature } from '../guard/index.ts';
import type { Inbox } from '../inbox/index.ts';
import type { SettingsFeature } from '../settings/index.ts';
import type { TerminalsFeature } from '../terminals/index.ts';
import type { Limits } from './limits.ts';
import type { Providers } from './providers/index.ts';
import type { Records } from './records.ts';
import type { Transcripts } from './transcripts.ts';

export type Neighbours = {
  terminals: TerminalsFeature;
  inbox: Inbox;
  guard: GuardFeature;
  folders: Folders;
  endpoints: Endpoints;
  settings: SettingsFeature;
};

/** What this feature's pieces are built from. Each takes the few that it needs. */
export type Parts = Neighbours & {
  kernel: Kernel;
  providers: Providers;
  records: Records;
  limits: Limits;
  transcripts: Transcripts;
  /** Fires whenever an agent's status or messages may have changed. */
  progress: ReturnType<typeof createTopic<void>>;
};
