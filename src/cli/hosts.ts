/** Agent hosts outside Skerry: where each keeps its MCP servers, and the edit that adds or removes ours. */
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyEdits, modify } from 'jsonc-parser';
import { parse as parseToml, stringify } from 'smol-toml';
import type { HostId } from '../contract/provider-names.ts';
import { expandTilde } from '../platform/folders.ts';
import { parseJson } from '../platform/json.ts';

const NAME = 'skerry';

export type Program = { command: string; args: string[]; env?: Record<string, string> };
type Config = Record<string, Record<string, unknown> | undefined>;

/** `edit` leaves all else as it was written. Without an entry, it removes ours. */
type Format = {
  read(text: string): Config;
  write(config: object): string;
  edit(text: string, section: string, entry?: object): string;
};

const JSON_FORMAT: Format = {
  read: (text) => (parseJson(text, { allowEmptyContent: true }) ?? {}) as Config,
  write: (config) => `${JSON.stringify(config, undefined, 2)}\n`,
  edit(text, section, entry) {
    const isLast = !entry && Object.keys(this.read(text)[section] ?? {}).length === 1;
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    return applyEdits(text, modify(text, isLast ? [section] : [section, NAME], entry, { formattingOptions }));
  },
};

const TOML_FORMAT: Format = {
  read: (text) => parseToml(text, { integersAsBigInt: 'asNeeded' }) as Config,
  write: (config) => stringify(config),
  edit(text, section, entry) {
    const ours = new RegExp(String.raw`^\s*\[\s*${section}\s*\.\s*["']?${NAME}["']?\s*[.\]]`);
    // A comment at a table's end belongs to whatever comes next.
    const tables = text
      .split(/^(?=[ \t]*\[)/m)
      .map((table) => (ours.test(table) ? (table.match(/^[ \t]*#.*\r?\n?/gm) ?? []).join('') : table));
    const eol = text.includes('\r\n') ? '\r\n' : '\n';
    const rest = tables.join('').trimEnd();
    const added =
      entry &&
      this.write({ [section]: { [NAME]: entry } })
        .trim()
        .replaceAll('\n', eol);
    return [rest, added]
      .filter(Boolean)
      .map((part) => part + eol)
      .join(eol);
  },
};

type Host = { files: string[]; section: string; format?: Format; entry?: (program: Program) => object };

function hostOf(id: HostId): Host {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME, QWEN_HOME, XDG_CONFIG_HOME } = process.env;
  const home = homedir();
  const section = 'mcpServers';
  switch (id) {
    case 'claude':
      return { files: [join(CLAUDE_CONFIG_DIR || home, '.claude.json')], section };
    case 'codex':
      return {
        files: [join(CODEX_HOME || join(home, '.codex'), 'config.toml')],
        section: 'mcp_servers',
        format: TOML_FORMAT,
      };
    case 'opencode':
      return {
        files: ['json', 'jsonc'].map((type) =>
          join(XDG_CONFIG_HOME || join(home, '.config'), `opencode/opencode.${type}`),
        ),
        section: 'mcp',
        entry: ({ command, args, env }) => ({
          type: 'local',
          command: [command, ...args],
          ...(env && { environment: env }),
        }),
      };
    case 'gemini':
      return { files: [join(GEMINI_CLI_HOME || home, '.gemini/settings.json')], section };
    case 'qwen':
      return { files: [join(expandTilde(QWEN_HOME || '~/.qwen'), 'settings.json')], section };
    case 'cursor':
      return { files: [join(home, '.cursor/mcp.json')], section };
  }
}

/** A host's settings without our entry, in a form that can be compared. */
function othersIn(config: Config, section: string) {
  const { [NAME]: _, ...servers } = config[section] ?? {};
  return structuredClone({ ...config, [section]: servers });
}

export function hostConfig(id: HostId | undefined, program: Program) {
  const { files, section, format = JSON_FORMAT, entry: shape } = hostOf(id ?? 'claude');
  const entry = shape?.(program) ?? program;
  return {
    path: files.findLast((file) => existsSync(file)) ?? files[0] ?? '',
    snippet: format.write({ [section]: { [NAME]: entry } }).trim(),
    entryIn: (text: string) => format.read(text)[section]?.[NAME],
    /** Throws if the text cannot be read, or if the edit would change anything else. */
    edited(text: string, present: boolean) {
      const before = format.read(text);
      if (!present && before[section]?.[NAME] === undefined) return text;
      const result = format.edit(text, section, present ? entry : undefined);
      const after = format.read(result);
      const isRight = isDeepStrictEqual(structuredClone(after[section]?.[NAME]), present ? entry : undefined);
      if (isRight && isDeepStrictEqual(othersIn(before, section), othersIn(after, section))) return result;
      throw new Error(`${section} is written in a form that Skerry does not edit`);
    },
  };
}
