/** A signed-in page's link to the daemon, which every view builds on. */
import { Toast } from '@base-ui/react/toast';
import { createContext, use } from 'react';
import { createStore, useStore } from 'zustand';
import { useShallow } from 'zustand/shallow';
import { connect } from '../../client/connection.ts';
import type { Workspace } from '../../client/mirror.ts';
import type { Reach } from '../../client/reconnecting-socket.ts';
import { messageOf } from '../../contract/errors.ts';
import type { ActionName, Input } from '../../contract/registry.ts';
import { browserTransport } from './transport.ts';

const NOTHING_YET: Workspace = { seq: 0, userHome: '', agents: [], terminals: [], items: [], cards: [] };

export function openSession(token: string) {
  const transport = browserTransport(token);
  const toasts = Toast.createToastManager<object>();
  const store = createStore(() => ({ reach: 'connecting' as Reach, loaded: false, workspace: NOTHING_YET }));
  const { call, close } = connect(transport, {
    onWorkspace: (workspace) => store.setState({ workspace, loaded: true }),
    onReach: (reach) => store.setState({ reach }),
    onUpgrade: () => location.reload(),
  });

  /** A call with no place of its own for an error: a failure becomes a toast, and the result is undefined. */
  const attempt = <Name extends ActionName>(name: Name, input: Input<Name>) =>
    call(name, input).catch((error: unknown) => void toasts.add({ description: messageOf(error) }));

  return { token, transport, store, toasts, call, attempt, close };
}

export type Session = ReturnType<typeof openSession>;

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession() {
  const session = use(SessionContext);
  if (!session) throw new Error('A view must be rendered inside the Gate.');
  return session;
}

export const useReach = () => useStore(useSession().store, ({ reach }) => reach);

/** Renders again only when the selected value, or one of its members, changes. */
export function useWorkspace<Part>(select: (workspace: Workspace) => Part) {
  return useStore(
    useSession().store,
    useShallow(({ workspace }) => select(workspace)),
  );
}

/** Writes a path as the person would, with ~ for their home. */
export function useShortPath() {
  const home = useWorkspace(({ userHome }) => userHome);
  return (path: string) => (`${path}/`.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path);
}
