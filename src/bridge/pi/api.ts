/** The part of Pi's extension interface that the bridge uses. */

export type Message = {
  role: string;
  content?: string | { type: string; text?: string }[];
  stopReason?: string;
  errorMessage?: string;
  usage?: { totalTokens: number; cost: { total: number } };
};

export type Context = {
  model?: object;
  modelRegistry: { hasConfiguredAuth(model: object): boolean };
  signal?: AbortSignal;
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getEntries(): { message?: Message }[];
  };
  ui: { confirm(title: string, message: string, options: { signal: AbortSignal }): Promise<boolean> };
  getContextUsage(): { percent: number | null } | undefined;
  isIdle(): boolean;
  abort(): void;
};

export type Events = {
  session_start: object;
  agent_start: object;
  agent_end: { messages: Message[] };
  agent_settled: { aborted?: boolean };
  tool_call: { toolCallId: string; toolName: string; input: Record<string, unknown> };
  tool_result: { toolCallId: string };
  ui_prompt_start: object;
  ui_prompt_end: object;
};

export type Pi = {
  on<Name extends keyof Events>(name: Name, handler: (event: Events[Name], context: Context) => unknown): void;
  sendUserMessage(text: string, options: { deliverAs: 'followUp' }): void;
  registerMcpServer(name: string, config: object): void;
  registerProvider(name: string, config: object): void;
};
