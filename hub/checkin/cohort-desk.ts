import { setTimeout as sleep } from 'node:timers/promises';
import type { CohortJob, CohortSurvey, CohortView } from '../../protocol/staff-checkin.ts';
import { UserError } from '../../protocol/user-error.ts';
import { theHub } from '../audit/events.ts';
import { IMPORT_WORDS } from '../identity/enrolment.ts';
import { importPhotos } from '../identity/import-photos.ts';
import type { PhotoSource } from '../identity/photo-source.ts';
import { surveyFaces } from '../identity/survey.ts';
import { trainCentre } from '../identity/train.ts';
import type { TrainingReport } from '../identity/training/contest.ts';
import type { Records } from '../records.ts';
import { idKey } from '../roster/candidate.ts';
import { scrub } from '../store/scrub.ts';
import type { Examiner } from './examiner.ts';
import { setAsideDeclined, setAsideKind } from './photos-on-file.ts';

/** As many as anyone will read on a page. `invigil cohort` prints them all. */
const listedAtMost = 200;
/** A small database is surveyed by then, and a large one must not hold up its page. */
const surveyWaitMs = 500;

/** The centre's face database, for the console. Imports and training go on in the background, one at a time. */
export class CohortDesk {
  readonly #records: Records;
  readonly #examiner: Examiner;
  readonly #onFault: (doing: string, error: unknown) => void;
  readonly #closing = new AbortController();
  #job: CohortJob | null = null;
  #work: Promise<void> = Promise.resolve();
  #surveyed: { revision: string; survey: CohortSurvey } | undefined;
  #surveying: Promise<void> | undefined;

  constructor(records: Records, examiner: Examiner, onFault: (doing: string, error: unknown) => void) {
    this.#records = records;
    this.#examiner = examiner;
    this.#onFault = onFault;
  }

  async view(): Promise<CohortView> {
    const { faceStore, settings } = this.#records;
    const report = settings.get('training-report');
    const { own, trained } = faceStore.setup();
    const [job, revision] = [this.#job && { ...this.#job }, faceStore.revision()];
    // A survey compares everyone with everyone, so it is not repeated for each photo of an import.
    if (!this.#surveyed || (this.#surveyed.revision !== revision && !job?.running))
      this.#surveying ??= this.#survey(revision);
    await Promise.race([this.#surveying, sleep(surveyWaitMs, null, { ref: false })]);
    return {
      survey: this.#surveyed?.survey ?? null,
      isSurveying: this.#surveying !== undefined,
      inUse: {
        embedder: own?.name ?? null,
        head: Boolean(trained?.metric),
        classifier: trained?.classifier?.kind ?? null,
      },
      job,
      training: report
        ? {
            trainedMs: report.trainedMs,
            people: report.people,
            verifiers: report.verifiers.map(({ name, used, groups }) => ({ name, used, groups })),
          }
        : null,
    };
  }

  import(actor: string, source: PhotoSource): void {
    const roster = this.#records.rosters.everyone();
    if (roster.length === 0) throw new UserError('Photos are joined to a roster, and there is none. Import one first.');
    this.#begin('import', async (job) => {
      const step = (done: number, total: number): void => {
        this.#closing.signal.throwIfAborted();
        job.progress = `Photo ${done} of ${total}`;
      };
      const importing = importPhotos(this.#records, source, roster, { step });
      const { added, rejected, withoutPhoto } = await importing.finally(() => setAsideDeclined(this.#records));
      job.rejectedCount = rejected.length;
      job.rejected = rejected.slice(0, listedAtMost).map(({ file, reason }) => ({ file, why: IMPORT_WORDS[reason] }));
      const counts = `Photos added: ${added}. Rejected: ${rejected.length}.`;
      this.#records.audit.record(actor, 'photos-imported', { note: counts });
      return `${counts} Candidates still without one: ${withoutPhoto.length}.`;
    });
  }

  train(actor: string): void {
    this.#begin('training', async (job) => {
      const onProgress = (line: string): void => {
        job.progress = line;
      };
      const { report } = await trainCentre(this.#records.faceStore, onProgress);
      this.#records.settings.set('training-report', { ...report, trainedMs: Date.now() });
      const used = [...report.verifiers, ...report.classifiers].filter(({ used }) => used).map(({ name }) => name);
      const words = `Trained on ${report.people} people. In use: ${used.join('; ')}.`;
      this.#records.audit.record(actor, 'faces-trained', { note: words });
      return words;
    });
  }

  report(): TrainingReport {
    const report = this.#records.settings.get('training-report');
    if (!report) throw new UserError('Nothing has been trained from the console. Train first.');
    return report;
  }

  /** Files a picture from each finished attempt whose candidate agreed to that, unless a re-check doubted them. */
  async fileCaptures(): Promise<void> {
    const { checkIns, captures, rechecks, faceStore, audit } = this.#records;
    for (const { id } of checkIns.withCapturesDue()) {
      const isSound = rechecks.ofAttempt(id).every(({ result }) => result !== 'mismatch');
      const best = isSound ? captures.of(id, 'check-in').slice(0, 1) : [];
      const [face] = await this.#examiner.read(best.map((capture) => captures.crop(capture)));
      faceStore.atomically(() => {
        // They may have withdrawn meanwhile, which deletes their captures.
        const [checkIn, [kept]] = [checkIns.get(id), captures.of(id, 'check-in')];
        if (!checkIn?.captureDue) return;
        checkIns.save(checkIn, { captureDue: false });
        if (!face || !kept || this.#examiner.faces.addCapture(kept.candidate, face)) return;
        faceStore.saveSetup(faceStore.setup());
        audit.record(theHub, 'capture-added', { subject: id, candidate: kept.candidate });
      });
    }
  }

  removePhotos(actor: string, studentId: string, capturesOnly: boolean): void {
    const { database, faceStore, vault, checkIns, audit } = this.#records;
    const candidate = this.#candidate(studentId);
    faceStore.atomically(() => {
      this.#examiner.faces.removeCaptures(candidate);
      for (const each of checkIns.ofCandidate(candidate))
        if (each.captureDue) checkIns.save(each, { captureDue: false });
      if (!capturesOnly) {
        for (const photo of faceStore.photosOf(candidate)) faceStore.remove(photo);
        for (const { id } of vault.list(candidate, setAsideKind)) vault.remove(id);
      }
      faceStore.saveSetup(faceStore.setup());
      audit.record(actor, 'photos-removed', { candidate, note: capturesOnly ? 'Captures only' : undefined });
    });
    this.#examiner.forget();
    scrub(database);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    // Training and surveys take minutes and store nothing until their end, so they are not waited for.
    if (this.#job?.kind === 'import') await this.#work;
  }

  #survey(revision: string): Promise<void> {
    return surveyFaces(this.#records)
      .then((survey) => {
        this.#surveyed = { revision, survey };
      })
      .catch((error: unknown) => void (this.#closing.signal.aborted || this.#onFault('survey the faces', error)))
      .finally(() => {
        this.#surveying = undefined;
      });
  }

  #begin(kind: CohortJob['kind'], work: (job: CohortJob) => Promise<string>): void {
    if (this.#job?.running) throw new UserError(`The ${this.#job.kind} is still going on. Wait for it to end.`);
    const job: CohortJob = { kind, running: true, failed: false, progress: 'Starting', rejected: [], rejectedCount: 0 };
    const fail = (error: unknown): string => {
      job.failed = true;
      if (error instanceof UserError) return error.message;
      if (!this.#closing.signal.aborted) this.#onFault(`finish the ${kind} of faces`, error);
      return "The hub had a fault. Try again, and tell IT staff to read the hub's log.";
    };
    this.#job = job;
    this.#work = work(job)
      .catch(fail)
      .then((progress) => void Object.assign(job, { progress, running: false }));
  }

  #candidate(studentId: string): string {
    const person = this.#records.rosters.everyone().find((each) => idKey(each.studentId) === idKey(studentId));
    if (!person) throw new UserError('No candidate has that student number. Check it.');
    return person.id;
  }
}
