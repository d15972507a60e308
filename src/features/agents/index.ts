export const startAgents = (..._: unknown[]) => ({
  handlers: {} as import('../../kernel/handlers.ts').Handlers<'agent' | 'provider'>,
  list: () => [],
  isApprovedRun: () => false,
});
