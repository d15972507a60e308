/** The system calls that Node lacks. The macOS branches follow Apple's headers, and have not been run. */
import { closeSync, openSync } from 'node:fs';
import type { Server, Socket } from 'node:net';
import koffi from 'koffi';

export const isLinux = process.platform === 'linux';

const libc = koffi.load(null);
const bind = (declaration: string) => libc.func(declaration) as (...args: unknown[]) => number;

const flock = bind('int flock(int, int)');
const fcntl = bind('int fcntl(int, int, ...)');
const getsockopt = bind('int getsockopt(int, int, int, void *, void *)');
const waitpid = bind('int waitpid(int, void *, int)');

function check(name: string, result: number) {
  if (result < 0) throw new Error(`${name} failed with errno ${koffi.errno()}`);
  return result;
}

// Node has no public way to a socket's descriptor.
const descriptorOf = (socket: Server | Socket) => (socket as unknown as { _handle: { fd: number } })._handle.fd;

/** Locks a file for as long as any process has the returned descriptor. Undefined if another holds it. */
export function openLock(path: string) {
  const [LOCK_EX, LOCK_NB] = [2, 4];
  const fd = openSync(path, 'a', 0o600);
  if (flock(fd, LOCK_EX | LOCK_NB) === 0) return fd;
  closeSync(fd);
  return undefined;
}

/** Locks a file until this process ends, however it ends. */
export const tryLock = (path: string) => openLock(path) !== undefined;

/** A second descriptor for a listening socket, which programs that we run do not inherit. */
export function duplicate(listener: Server | number) {
  const F_DUPFD_CLOEXEC = isLinux ? 1030 : 67;
  return check(
    'fcntl',
    fcntl(typeof listener === 'number' ? listener : descriptorOf(listener), F_DUPFD_CLOEXEC, 'int', 0),
  );
}

/** Programs that we run would otherwise inherit a descriptor that a library opened. */
export function keepToOurselves(fd: number) {
  const [F_SETFD, FD_CLOEXEC] = [2, 1];
  check('fcntl', fcntl(fd, F_SETFD, 'int', FD_CLOEXEC));
}

function socketOption(socket: Socket, level: number, name: number, words: number) {
  const value = new Uint32Array(words);
  check('getsockopt', getsockopt(descriptorOf(socket), level, name, value, Uint32Array.of(value.byteLength)));
  return value;
}

/** The process at the other end of a Unix socket, as the kernel knows it. */
export function peerOf(socket: Socket) {
  if (isLinux) {
    const [SOL_SOCKET, SO_PEERCRED] = [1, 17];
    const [pid = 0, uid] = socketOption(socket, SOL_SOCKET, SO_PEERCRED, 3);
    return { pid, uid };
  }
  const [SOL_LOCAL, LOCAL_PEERCRED, LOCAL_PEERPID, XUCRED_WORDS] = [0, 1, 2, 19];
  const [pid = 0] = socketOption(socket, SOL_LOCAL, LOCAL_PEERPID, 1);
  return { pid, uid: socketOption(socket, SOL_LOCAL, LOCAL_PEERCRED, XUCRED_WORDS)[1] };
}

/** On Linux, descendants that detach become this process's children, and not init's. */
export function adoptOrphans() {
  const PR_SET_CHILD_SUBREAPER = 36;
  if (isLinux) check('prctl', bind('int prctl(int, long, long, long, long)')(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0));
}

/** On Linux, gives up the controlling terminal, so that another session can take it. This process gets a SIGHUP. */
export function releaseTerminal() {
  const TIOCNOTTY = 0x5422;
  check('ioctl', bind('int ioctl(int, unsigned long, ...)')(0, TIOCNOTTY));
}

/** Clears an adopted child from the process table if it has ended. */
export function reap(pid: number) {
  const WNOHANG = 1;
  waitpid(pid, null, WNOHANG);
}

/** Returns freed memory to the system. Only glibc needs telling, and only it has the call. */
export const trimHeap = (() => {
  try {
    return bind('int malloc_trim(size_t)').bind(undefined, 0);
  } catch {
    return () => 0;
  }
})();
