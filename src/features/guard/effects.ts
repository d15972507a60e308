/** What a tool call would do, as far as can be told without running it. The rules judge these, and never its text. */
import type { RuleName } from './rules.ts';

/** `list` sees only names, `mention` is a path given to a program that may read it, and `scan` reads a whole tree. */
export type Access = 'list' | 'mention' | 'scan' | 'write' | 'move' | 'delete';

export type Effect =
  /** `path` is absolute unless it begins with what is unknown. `whole` is for a folder with all that it holds. */
  | { type: 'access'; access: Access; path: string; whole: boolean; by?: string[] }
  | { type: 'run'; words: string[] }
  | { type: 'finding'; rule: RuleName; about: string; by?: string[] };

/** The little that the guard needs to know of the machine. Only `realPath` and `exists` look at it. */
export type World = {
  project: string;
  userHome: string;
  skerryHome: string;
  /** The first is where `mktemp` puts things. */
  tempFolders: string[];
  /** With links followed, as far as the path exists. */
  realPath(path: string): string;
  exists(path: string): boolean;
};
