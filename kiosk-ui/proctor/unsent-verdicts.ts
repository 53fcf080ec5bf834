import { z } from 'zod';
import { verdictRequestSchema } from '../../protocol/feed-messages.ts';
import { parsed, type Session } from './session.ts';

const unsentSchema = verdictRequestSchema.extend({ id: z.uuid(), desk: z.string(), group: z.uuid(), place: z.int() });
export type Unsent = z.infer<typeof unsentSchema>;

/**
 * The page's outbox. A verdict is in the browser's storage before it is sent, and leaves only on the hub's reply. It
 * keeps its id across reloads, tabs and outages, and the hub acts on an id once. No password is stored with it.
 */
export class UnsentVerdicts {
  readonly #prefix: string;

  constructor({ link }: Session) {
    this.#prefix = `invigil-verdict/${link.sitting}/${link.invitation}/`;
  }

  /** In the order given, so that an undo follows its verdict. */
  all(): Unsent[] {
    return Object.keys(localStorage)
      .filter((key) => key.startsWith(this.#prefix))
      .flatMap((key) => parsed(unsentSchema, localStorage.getItem(key)) ?? [])
      .sort((a, b) => a.place - b.place);
  }

  add(unsent: Omit<Unsent, 'place'>): void {
    const place = (this.all().at(-1)?.place ?? 0) + 1;
    localStorage.setItem(this.#prefix + unsent.id, JSON.stringify({ ...unsent, place }));
  }

  remove(id: string): void {
    localStorage.removeItem(this.#prefix + id);
  }
}
