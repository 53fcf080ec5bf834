import { UserError } from '../../protocol/user-error.ts';

const PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist. Check the path.',
  ENOTDIR: 'is not a folder, or lies under something that is not one. Check the path.',
  EEXIST: 'is a file, not a folder. Check the path.',
  EISDIR: 'is a folder, not a file. Check the path.',
  ELOOP: 'is a link that leads back to itself. Check the path.',
  ENAMETOOLONG: 'has too long a name. Shorten it.',
  EACCES: 'is closed to this user. Check its permissions.',
  EPERM: 'is closed to this user. Check its permissions.',
  EROFS: 'is on a read-only disk. Choose another place.',
  ENOSPC: 'is on a full disk. Free some space.',
};

/** A name as it goes into a message: in quotes, and on one line whatever it holds. */
export function quoted(name: string): string {
  return JSON.stringify(name);
}

/** For `.catch()`: rethrows what the file system said about a user's path as a line that they can act on. */
export function fileProblem(path: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const problem = PROBLEMS[error.code ?? ''];
    throw problem ? new UserError(`${quoted(path)} ${problem}`) : error;
  };
}
