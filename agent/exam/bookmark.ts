import { readFileSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { languageSchema } from '../../protocol/kiosk.ts';
import { writeWhole } from '../../protocol/write-whole.ts';

const bookmarkSchema = z.object({
  attempt: z.uuid(),
  language: languageSchema,
  /** Whether the candidate has been to the exam's site. */
  entered: z.boolean(),
  /** The id of the last message that they have read. */
  read: z.string().nullable(),
});
/** Where a candidate had got to, for after a reboot. */
export type Bookmark = z.infer<typeof bookmarkSchema>;

export function loadBookmark(file: string, attempt: string): Bookmark | undefined {
  try {
    const saved = bookmarkSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    return saved.attempt === attempt ? saved : undefined;
  } catch {
    return undefined;
  }
}

/** Null removes it. */
export function saveBookmark(file: string, bookmark: Bookmark | null): void {
  try {
    if (bookmark) writeWhole(file, JSON.stringify(bookmark));
    else rmSync(file, { force: true });
  } catch {
    // The outbox reports a full disk. Without a bookmark the attempt still resumes, at the seating page.
  }
}
