/** Every code that a failure can carry, with its HTTP status. */
export const errorStatus = {
  BAD_REQUEST: 400,
  UNAUTHORIZED: 401,
  FORBIDDEN: 403,
  DENIED: 403,
  NOT_FOUND: 404,
  BUSY: 409,
  STALE: 409,
  STOPPED: 409,
  TOO_LARGE: 413,
  INTERNAL: 500,
  OUTCOME_UNKNOWN: 502,
  UNAVAILABLE: 503,
} as const;

export type ErrorCode = keyof typeof errorStatus;

/** A failure as it travels: the body of an HTTP error, a socket frame or a tool result. */
export type Failure = { code: ErrorCode; message: string };

/** An expected failure. Its message names the cause and the next step. */
export class SkerryError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.code = code;
  }

  static from({ code, message }: Failure) {
    return new SkerryError(code, message);
  }
}

const DISK_FULL = 'The disk is full. Free some space, then check whether this took effect.';

export function messageOf(error: unknown) {
  return error instanceof Error ? error.message : String(error);
}

export function failureOf(error: unknown): Failure {
  if (isDiskFull(error)) return { code: 'UNAVAILABLE', message: DISK_FULL };
  return { code: error instanceof SkerryError ? error.code : 'INTERNAL', message: messageOf(error) };
}

/** Whether a failed system call failed with one of these codes, such as `ENOENT`. */
export function hasCode(error: unknown, ...codes: string[]) {
  return error instanceof Error && 'code' in error && codes.includes(String(error.code));
}

/** A quota and a limit on a file's size count too. SQLite reports those as a failed write. */
const FULL_CODES = ['SQLITE_FULL', 'SQLITE_IOERR_WRITE', 'SQLITE_IOERR_SHMSIZE', 'ENOSPC', 'EDQUOT', 'EFBIG'];

/** From another of our processes, it comes as the failure that `failureOf` made of it there. */
export const isDiskFull = (error: unknown) =>
  error instanceof SkerryError ? error.message === DISK_FULL : hasCode(error, ...FULL_CODES);
