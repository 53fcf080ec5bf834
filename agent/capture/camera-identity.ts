import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { FrameSource } from './frames.ts';

const WATCH_MS = 500;

/** Where Linux keeps the devices, and what it knows of them. */
export interface DeviceFolders {
  readonly dev: string;
  readonly sys: string;
}
const LINUX: DeviceFolders = { dev: '/dev', sys: '/sys/class/video4linux' };

export function pathOf(device: string, { dev }: DeviceFolders = LINUX): string {
  return /^\d+$/.test(device) ? join(dev, `video${device}`) : device;
}

/** The same under any number and in any port. `index` tells a camera's picture from its metadata. */
function identityOf(node: string, { sys }: DeviceFolders): string | undefined {
  const read = (file: string): string => {
    try {
      // Not `join`, which would take out the `..` before the link is followed.
      return readFileSync(`${sys}/${node}/${file}`, 'utf8').trim();
    } catch {
      return '';
    }
  };
  const usb = ['idVendor', 'idProduct', 'serial'].map((file) => read(`device/../${file}`));
  return read('name') ? [read('name'), read('index'), ...usb].join('\n') : undefined;
}

/** Undefined for a device that is not there, or of which the system says nothing. */
export function identifyCamera(device: string, folders: DeviceFolders = LINUX): string | undefined {
  try {
    return identityOf(basename(realpathSync(pathOf(device, folders))), folders);
  } catch {
    return undefined;
  }
}

/** Where that camera is now. Failing it, whatever has its old name, since staff may have swapped it. */
export function locateCamera(device: string, identity: string | undefined, folders: DeviceFolders = LINUX): string {
  const path = pathOf(device, folders);
  if (identity === undefined || identifyCamera(device, folders) === identity) return path;
  const node = (existsSync(folders.sys) ? readdirSync(folders.sys) : []).find(
    (name) => identityOf(name, folders) === identity,
  );
  return node ? join(folders.dev, node) : path;
}

/** Ends the source once its device has gone. A driver may otherwise wait long for the next frame. */
export function whilePlugged(source: FrameSource, path: string): FrameSource {
  const inode = (): number | undefined => statSync(path, { throwIfNoEntry: false })?.ino;
  const opened = inode();
  const close = (): Promise<void> => {
    clearInterval(watch);
    return source.close();
  };
  const watch = setInterval(() => inode() === opened || void close(), WATCH_MS).unref();
  return {
    get dropped(): number {
      return source.dropped;
    },
    async *[Symbol.asyncIterator]() {
      try {
        yield* source;
      } finally {
        clearInterval(watch);
      }
    },
    close,
  };
}
