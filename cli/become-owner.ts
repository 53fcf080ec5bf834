import { statSync } from 'node:fs';

/** Under sudo, a command would see what the service may not, and leave files in its folder that it cannot open. */
export function becomeOwnerOf(folder: string): void {
  const owner = process.getuid?.() === 0 ? statSync(folder, { throwIfNoEntry: false }) : undefined;
  if (!owner || owner.uid === 0) return;
  // Node has this call, and its types leave it out.
  const { initgroups } = process as unknown as { initgroups(user: number, group: number): void };
  try {
    initgroups(owner.uid, owner.gid);
  } catch {
    // An owner with no account has no groups.
    process.setgroups?.([]);
  }
  process.setgid?.(owner.gid);
  process.setuid?.(owner.uid);
}
