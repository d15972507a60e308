import type { Sandbox } from './sandbox.ts';

/**
 * An environment for a sandboxed agent. A sandbox passes its allowed hosts on to this proxy, a loopback port where
 * nothing listens, so no test traffic leaves the machine. It also hides the .npmrc that keeps npm offline.
 */
export const offline = ({ env }: Sandbox, more = {}) => ({
  ...env,
  HTTP_PROXY: 'http://127.0.0.1:1',
  HTTPS_PROXY: 'http://127.0.0.1:1',
  NPM_CONFIG_OFFLINE: 'true',
  ...more,
});
