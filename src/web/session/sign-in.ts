import type { Failure } from '../../contract/errors.ts';
import { routes } from '../../contract/routes.ts';

const TOKEN_KEY = 'skerry.token';

/** `problem` says why the link that opened this page did not work. */
export type Credential = { token?: string; problem?: string };

export const post = (route: string, body: object, headers?: Record<string, string>) =>
  fetch(route, {
    method: 'POST',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  });

/** Resolves to the reason if the code gave no token. */
async function redeem(code: string) {
  try {
    const reply = (await (await post(routes.signIn, { code })).json()) as { token: string } | Failure;
    if ('message' in reply) return reply.message;
    localStorage.setItem(TOKEN_KEY, reply.token);
    return undefined;
  } catch {
    return 'Skerry could not be reached to check this link.';
  }
}

async function signIn(): Promise<Credential> {
  const code = new URLSearchParams(location.hash.slice(1)).get('code');
  if (code !== null) history.replaceState(null, '', location.pathname + location.search);
  const problem = code === null ? undefined : await redeem(code);
  return { token: localStorage.getItem(TOKEN_KEY) ?? undefined, problem };
}

/** Reports the credential now, and again whenever a new link is opened in this tab. */
export function followCredential(listener: (credential: Credential) => void) {
  const check = () => void signIn().then(listener);
  check();
  addEventListener('hashchange', check);
  return () => removeEventListener('hashchange', check);
}
