/** A wrong call or configuration. The message names the cause and is fit to show as it is. */
export class UsageError extends Error {
  override name = 'UsageError';
}

/** One event that cannot be accepted. It becomes a dead letter, and the events around it still run. */
export class BadEvent extends Error {
  override name = 'BadEvent';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

const DISK_FULL = /ENOSPC|EDQUOT|EFBIG|No space left|quota exceeded|File too large/i;
const NOT_ALLOWED = /EACCES|EPERM|EROFS|Permission denied|Read-only file system/i;

/** Node, LMDB and RocksDB each word these their own way, but all quote the system. */
export function isDiskRefusal(error: unknown): boolean {
  return DISK_FULL.test(messageOf(error)) || NOT_ALLOWED.test(messageOf(error));
}

/** A failure of the data folder. `what` is such as "write to the log in /data". */
export function storageError(what: string, error: unknown): UsageError {
  if (error instanceof UsageError) return error;
  const cause = messageOf(error).replace(/: Attempting to .*/, '');
  // LMDB reports a write that the disk took only part of as an I/O error.
  const advice = DISK_FULL.test(cause)
    ? 'The disk is full. Nothing that was acknowledged is lost: make room, and run the command again.'
    : /Input\/output error/.test(cause)
      ? 'The disk is full or failing. If it is full, nothing that was acknowledged is lost: make room, and run the command again.'
      : /EEXIST|ENOTDIR|ENOENT: .* mkdir/.test(cause) || NOT_ALLOWED.test(cause)
        ? '--data must name a folder that this user can write to.'
        : '';
  return new UsageError(`cannot ${what}: ${cause}${advice && `. ${advice}`}`, { cause: error });
}
