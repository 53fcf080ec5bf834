import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Command } from 'commander';
import { fileProblem } from '../agent/capture/file-problem.ts';
import type { Survey } from '../hub/identity/survey.ts';
import { UserError } from '../protocol/user-error.ts';
import { directoryOption, withHub } from './hub-options.ts';
import { photoProgress, sparingly } from './photo-progress.ts';
import { ID_COLUMN_OPTION, openRoster } from './roster.ts';

interface Options {
  directory: string;
  json?: boolean;
}

function surveyLines({ people, photos, groups, duplicates, mixed }: Survey): string[] {
  return [
    `On file: ${people} people, ${photos} photos.`,
    ...groups.map(
      (row) =>
        `  ${JSON.stringify(row.group)}: ${row.people} people (${Math.round(100 * row.share)}%), ${row.photos} photos`,
    ),
    ...duplicates.map(({ studentIds }) => `${studentIds.join(' and ')} seem to be one person. Check their photos.`),
    ...mixed.map(
      (studentId) => `${studentId} has photos of more than one person. Remove them, and import the right ones.`,
    ),
  ];
}

export const cohortCommand = new Command('cohort').description("keep the centre's own face database, and train on it");

const subcommand = (name: string, description: string): Command =>
  cohortCommand.command(name).description(description).addOption(directoryOption());

subcommand('import', 'add photos, sorted by quality and joined to the roster by student number')
  .argument('<photos>', 'a folder or zip, whose files or folders are named by student number')
  .requiredOption('--roster <file>', 'the list of candidates')
  .option(...ID_COLUMN_OPTION)
  .option('--json', 'print the result as JSON')
  .action(async (photos: string, options: Options & { roster: string; idColumn?: string }) => {
    const { openPhotos } = await import('../hub/identity/photo-source.ts');
    const { importPhotos } = await import('../hub/identity/import-photos.ts');
    const { surveyFaces } = await import('../hub/identity/survey.ts');
    const { candidates } = await openRoster(options.roster, options.idColumn);
    const source = await openPhotos(photos);
    await withHub(options.directory, async (records) => {
      const report = await importPhotos(records, source, candidates, photoProgress());
      const survey = await surveyFaces(records);
      const lines = [
        ...report.rejected.map(({ message }) => message),
        `Photos added: ${report.added}. Rejected: ${report.rejected.length}. Students still without one: ${report.withoutPhoto.length}.`,
        ...surveyLines(survey),
      ];
      console.log(options.json ? JSON.stringify({ ...report, ...survey }) : lines.join('\n'));
    });
  });

subcommand('status', 'count the photos, and report duplicates and the balance of groups')
  .option('--json', 'print the result as JSON')
  .action(({ directory, json }: Options) =>
    withHub(directory, async (records) => {
      const survey = await (await import('../hub/identity/survey.ts')).surveyFaces(records);
      console.log(json ? JSON.stringify(survey) : surveyLines(survey).join('\n'));
    }),
  );

subcommand('remove', "delete a student's photos, and whatever was trained on them")
  .argument('<student-id>', 'as the roster spells it')
  .action((studentId: string, { directory }: Options) =>
    withHub(directory, async ({ faceStore: store, candidates, database }) => {
      const photos = store.photosOf(candidates.byStudentId(studentId)?.id ?? '');
      if (photos.length === 0) throw new UserError(`${JSON.stringify(studentId)} has no photos. Check the number.`);
      store.atomically(() => {
        for (const photo of photos) store.remove(photo);
        store.saveSetup(store.setup());
      });
      (await import('../hub/store/scrub.ts')).scrub(database);
      console.log(`Photos removed: ${photos.length}.`);
    }),
  );

subcommand('train', 'train on the photos, and use each model that beats the current one on held-out photos')
  .requiredOption('--out <dir>', 'the folder for report.html and report.json')
  .option('--export', 'also write classifier.onnx there, unencrypted; it recognises your students')
  .action((options: Options & { out: string; export?: boolean }) =>
    withHub(options.directory, async (records) => {
      const { duplicates, mixed } = await (await import('../hub/identity/survey.ts')).surveyFaces(records);
      if (duplicates.length + mixed.length > 0) {
        const found = `Possible duplicates: ${duplicates.length}. Students with mixed-up photos: ${mixed.length}`;
        console.error(`warning: ${found}. Both skew the training; \`invigil cohort status\` lists them.`);
      }
      const { trainCentre } = await import('../hub/identity/train.ts');
      const { reportPage } = await import('../hub/identity/training/report-page.ts');
      const { out } = options;
      await mkdir(out, { recursive: true }).catch(fileProblem(out));
      const { report, models } = await trainCentre(records.faceStore, sparingly());
      const write = (name: string, content: string | Uint8Array): Promise<void> =>
        writeFile(join(out, name), content, { mode: 0o600 }).catch(fileProblem(join(out, name)));
      await write('report.json', JSON.stringify(report, null, 2));
      await write('report.html', reportPage(report));
      if (options.export) await write('classifier.onnx', models.onnx);
      const used = [...report.verifiers, ...report.classifiers].filter(({ used }) => used);
      console.error(`In use: ${used.map(({ name }) => name).join('; ')}. Report:`);
      console.log(join(out, 'report.html'));
    }),
  );

subcommand('identify', 'print a JSON line for each photo: the likest student on file, and whether it is a match')
  .argument('<photo...>', 'image files')
  .action((files: string[], { directory }: Options) =>
    withHub(directory, async ({ faceStore: store, candidates }) => {
      const { embedAll } = await import('../hub/identity/embed-all.ts');
      const { embedFile, REJECTION_WORDS } = await import('../hub/identity/photo-files.ts');
      const identify = await (await import('../hub/identity/identify.ts')).loadIdentifier(store);
      for await (const [file, read] of embedAll(files, embedFile, store.ownModel())) {
        if (typeof read === 'string') {
          console.error(`${JSON.stringify(file)} ${REJECTION_WORDS[read]}`);
          console.log(JSON.stringify({ file, studentId: null, score: null, decision: 'no-face' }));
          continue;
        }
        const found = await identify(read);
        if (!found) throw new UserError('There are no photos on file. Run `invigil cohort import` first.');
        const { candidate, score, decision } = found;
        const studentId = decision === 'mismatch' ? null : candidates.get(candidate).studentId;
        console.log(JSON.stringify({ file, studentId, score, decision }));
      }
    }),
  );
