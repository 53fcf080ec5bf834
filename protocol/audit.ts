import { z } from 'zod';

export interface AuditEntry {
  position: number;
  atMs: number;
  actor: string;
  event: string;
  subject: string | null;
  candidate: string | null;
  note: string | null;
}

const whole = z.coerce.number().pipe(z.int());
const word = z.string().max(200);

export const auditFilterSchema = z
  .object({
    /** As a line gives it. */
    who: word,
    event: word,
    /** A subject's id. */
    subject: word,
    fromMs: whole,
    /** Not included. */
    untilMs: whole,
    /** The position of the last line of the page before. */
    before: whole,
  })
  .partial();
export type AuditFilter = z.infer<typeof auditFilterSchema>;

export interface AuditSubject {
  id: string;
  words: string;
  /** The title of the sitting that a case, attempt or check-in belongs to, while that is known. */
  within: string | null;
}

/** An entry as an admin reads it. It has no candidate's name or id, since an admin may not know whose a case is. */
export interface AuditLine extends Pick<AuditEntry, 'position' | 'atMs' | 'event' | 'note'> {
  who: string;
  subject: AuditSubject | null;
}

export interface AuditPage {
  /** Newest first. */
  lines: AuditLine[];
  more: boolean;
  /** What the filters can be set to. */
  people: string[];
  events: string[];
}
