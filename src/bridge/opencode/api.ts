/** The part of OpenCode's plugin interface that the bridge uses. */

export type Part = {
  id: string;
  sessionID: string;
  type: string;
  text?: string;
  synthetic?: boolean;
  time?: { end?: number };
  tool?: string;
  callID?: string;
  state?: { status: string; input: Record<string, unknown>; output?: string; error?: string };
};

export type Failure = { name: string; data?: { message?: string; statusCode?: number } };

export type Session = {
  id: string;
  parentID?: string;
  cost?: number;
  tokens?: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
};

export type Permission = {
  id: string;
  permission: string;
  patterns: string[];
  metadata: object;
  tool?: { callID: string };
};

export type Questions = {
  id: string;
  questions: { question: string; options: { label: string; description?: string }[]; multiple?: boolean }[];
};

export type Event =
  | { type: 'session.created' | 'session.updated'; properties: { info: Session } }
  | { type: 'session.status'; properties: { sessionID: string; status: { type: string; message?: string } } }
  | { type: 'session.error'; properties: { sessionID?: string; error?: Failure } }
  | { type: 'message.part.updated'; properties: { part: Part } }
  | { type: 'permission.asked'; properties: Permission }
  | { type: 'question.asked'; properties: Questions }
  | {
      type: 'permission.replied' | 'question.replied' | 'question.rejected';
      properties: { requestID: string; reply?: string };
    };

export type Prompt = { message: { sessionID: string; agent?: string; model?: object }; parts: Part[] };

type Method = (request: {
  url: string;
  body?: object;
  headers: object;
}) => Promise<{ data?: unknown; error?: unknown }>;
export type Client = { _client: { get: Method; post: Method } };

/** OpenCode's HTTP routes, called within its process. The plugin's typed client lacks those that answer requests. */
export function serverOf({ _client: http }: Client) {
  async function call(method: 'get' | 'post', url: string, body?: object) {
    const { data, error } = await http[method]({ url, body, headers: { 'content-type': 'application/json' } });
    if (error) throw new Error(`OpenCode refused ${url}: ${JSON.stringify(error)}`);
    return data;
  }
  return { get: (url: string) => call('get', url), post: (url: string, body = {}) => call('post', url, body) };
}

export type Server = ReturnType<typeof serverOf>;
