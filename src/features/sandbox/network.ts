/** What a sandbox reaches without asking. */
import { join } from 'node:path';
import type { Env } from '../../platform/environment.ts';
import { readIfPresent } from '../../platform/home.ts';
import { MODEL_VARIABLES, type Cli } from './clis.ts';
import { cliFolder, placeOf } from './home-access.ts';

/** Where packages and source come from. */
const PUBLIC_SOURCES = `
  *.npmjs.org *.yarnpkg.com nodejs.org jsr.io *.jsr.io pypi.org *.pythonhosted.org crates.io *.crates.io *.rust-lang.org
  *.golang.org go.dev rubygems.org *.rubygems.org *.maven.org *.maven.apache.org *.gradle.org *.nuget.org *.packagist.org
  pub.dev *.hex.pm github.com *.github.com *.githubusercontent.com gitlab.com`
  .trim()
  .split(/\s+/);

const URL_SETTING = /^[^#\n]*?base_?url.*/gim;
const URL_VALUE = /base_?url["']?\s*[=:]\s*["']?(https?:\/\/[^\s"']+)/gi;
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|\[::1\]):(\d+)$/;

export const variablesOf = (cli?: Cli) => cli?.variables ?? MODEL_VARIABLES;

/** The URLs that the person has given a CLI for its model. No sandbox can write the files that are read for them. */
export function modelUrls(cli: Cli | undefined, env: Env) {
  const inFiles = cli?.settings?.flatMap((name) => {
    const text = readIfPresent(name.startsWith('~') ? placeOf(name, env) : join(cliFolder(cli, env), name));
    const lines = text?.toString().match(URL_SETTING) ?? [];
    return [...lines.join('\n').matchAll(URL_VALUE)].map(([, url = '']) => url);
  });
  const names = Object.keys(env).filter((name) => name.endsWith('BASE_URL') && variablesOf(cli).test(name));
  return [...names.map((name) => env[name] ?? ''), ...(inFiles ?? [])];
}

function hostOf(url: string) {
  const { hostname, port, protocol } = new URL(url);
  return `${hostname}:${port || (protocol === 'http:' ? 80 : 443)}`;
}

/** Clients send nothing for loopback to a proxy, so those ports are carried in as they are. */
export const loopbackPorts = (hosts: string[]) => [
  ...new Set(hosts.map((host) => Number(LOOPBACK.exec(host)?.[1])).filter((port) => port >= 1024)),
];

export function networkFor(urls: string[], hosts: string[]) {
  const all = [...new Set([...PUBLIC_SOURCES, ...hosts, ...urls.filter((url) => URL.canParse(url)).map(hostOf)])];
  return { hosts: all, ports: loopbackPorts(all) };
}
