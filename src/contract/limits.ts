/** Bounds that callers can meet. docs/limits.md lists them for people. */

/** Room for a 1 MiB paste even when JSON escapes every character of it. */
export const MAX_BODY_BYTES = 8 * 1024 * 1024;

/** A hook carries a tool's whole input or output, which Skerry does not choose. */
export const MAX_HOOK_BYTES = 32 * 1024 * 1024;

/** The longest text in a reply to an agent or link: about 16,000 tokens. */
export const MAX_AGENT_TEXT_CHARS = 64_000;

export const MAX_WRITE_CHARS = 1024 * 1024;

/** Under Linux's 128 KiB for one argument, at four bytes a character. */
export const MAX_ARGUMENT_CHARS = 32_000;

export const MAX_MESSAGE_CHARS = 200_000;
export const MAX_READ_LINES = 100_000;

/** Rows of scrollback in one snapshot: more than the kept output holds, unless its lines are very short. */
export const MAX_DEPTH_ROWS = 1_000_000;

/** A dropped file, and all that one terminal keeps of them. A large one travels in parts. */
export const MAX_DROP_PART_BYTES = 4 * 1024 * 1024;
export const MAX_DROPPED_BYTES = 512 * 1024 * 1024;

export const MAX_COLS = 1000;
export const MAX_ROWS = 500;
export const MAX_RUNNING_TERMINALS = 500;
export const MAX_QUEUED_MESSAGES = 100;
export const MAX_OPEN_ITEMS_PER_ASKER = 50;

/** A card's sides, in pixels at full size. */
export const CARD_MIN = { width: 320, height: 200 };
export const CARD_MAX = 8000;

/** Agents may start agents this many levels deep. */
export const MAX_AGENT_DEPTH = 4;

/** Shorter than the minute after which MCP clients give up on a call. */
export const DEFAULT_WAIT_MS = 55_000;
export const MAX_WAIT_MS = 24 * 60 * 60 * 1000;
