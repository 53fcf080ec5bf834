import { type Retention, retentionSchema } from '../../protocol/cases.ts';
import type { Database } from '../../protocol/database.ts';
import type { TrainingReport } from '../identity/training/contest.ts';

/** Public keys, and the private clip key sealed to the recovery key, in base64. */
export type CentreKeys = Record<'hubKey' | 'clipKey' | 'recoveryKey' | 'sealedClipKey', string>;

interface Values {
  retention: Retention;
  keys: CentreKeys;
  /** When the hub was last known to be running with someone seated. */
  'last-supervising-ms': number;
  /** Counts and curves, with no face or name. */
  'training-report': TrainingReport & { trainedMs: number };
}

/** What the centre keeps one of. */
export class SettingStore {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  get<Name extends keyof Values>(name: Name): Values[Name] | undefined {
    const json = this.#database
      .prepare<[string], string>('SELECT value FROM settings WHERE name = ?')
      .pluck()
      .get(name);
    return json === undefined ? undefined : JSON.parse(json);
  }

  set<Name extends keyof Values>(name: Name, value: Values[Name]): void {
    this.#database.prepare('REPLACE INTO settings VALUES (?, ?)').run(name, JSON.stringify(value));
  }

  get retention(): Retention {
    return retentionSchema.parse(this.get('retention') ?? {});
  }
}
