/** The files of the installed package. Every bundle lies directly in `dist`. */
import { join } from 'node:path';
import { shellQuote } from '../contract/shell-quote.ts';
import { readIfPresent } from './home.ts';

const dist = import.meta.dirname;

export const installation = {
  /** Holds the examples and the types. */
  root: join(dist, '..'),
  pluginHost: join(dist, 'plugin-host.mjs'),
  pluginSdk: join(dist, 'plugin-sdk.js'),
  cli: join(dist, 'cli.cjs'),
  hook: join(dist, 'hook.cjs'),
  setup: join(dist, 'setup.cjs'),
  script: join(dist, 'script.cjs'),
  tether: join(dist, 'tether.cjs'),
  outpost: join(dist, 'outpost.cjs'),
  bridges: {
    acp: join(dist, 'bridge-acp.cjs'),
    connector: join(dist, 'bridge-connector.cjs'),
    opencode: join(dist, 'bridge-opencode.mjs'),
    pi: join(dist, 'bridge-pi.mjs'),
  },
  sandbox: {
    outside: join(dist, 'sandbox-outside.cjs'),
    inside: join(dist, 'sandbox-inside.cjs'),
    seccomp: join(dist, 'vendor/seccomp', process.arch, 'apply-seccomp'),
    javaAgent: join(dist, 'vendor/java-proxy-agent/srt-proxy-agent.jar'),
  },
  desktop: join(dist, 'desktop.cjs'),
  windowHelper: join(dist, 'desktop-window.cjs'),
  containerfile: join(dist, 'desktop-image/Containerfile'),
  shells: { linux: join(dist, 'shell-linux.mjs'), mac: join(dist, 'shell-mac.cjs') },
  logo: join(dist, 'logo.svg'),
  keeper: join(dist, 'keeper.cjs'),
  daemon: join(dist, 'daemon.cjs'),
  web: join(dist, 'web'),
  phone: join(dist, 'phone'),
  page: join(dist, 'page.js'),
  extension: join(dist, 'extension'),
  /** Written last by a build, so it changes only when all the other files have. */
  stamp: join(dist, 'build.json'),
};

/** A `skerry` command for any PATH, however this copy was installed. */
export const launcherScript = `#!/bin/sh\nexec ${shellQuote(process.execPath)} ${shellQuote(installation.cli)} "$@"\n`;

export type Build = { version: string; id: string };

/** Absent while the package is being replaced. */
export function readBuild() {
  const text = readIfPresent(installation.stamp)?.toString();
  return text ? (JSON.parse(text) as Build) : undefined;
}

/**
 * A small young generation keeps a busy process tens of megabytes smaller, at no measurable cost. The reducer would
 * collect three times more after each burst of work, and free nothing that `keepMemoryLow` has not.
 */
const LEAN_NODE = [process.execPath, '--max-semi-space-size=4', '--no-memory-reducer'];

export const keeperCommand = [...LEAN_NODE, installation.keeper];
export const daemonCommand = [...LEAN_NODE, installation.daemon];
