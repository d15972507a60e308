/** What an agent is told when one of its tool calls is refused. */
export const DENIED = 'The person denied this. Do not try it another way; ask them what they would like instead.';
export const READS_ONLY = 'This agent has the plan profile, which only reads. Present a plan instead.';
export const STOPPED = 'The person has stopped all agents. Do nothing more, and wait until they write to you.';
export const UNCHECKED =
  'The guard in Skerry could not check this call, so it was not run. Try once more; if that fails too, tell the person.';
