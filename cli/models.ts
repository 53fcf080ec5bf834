import { existsSync } from 'node:fs';
import { Command, Option } from 'commander';
import type { OwnModel } from '../vision/identity/recogniser.ts';
import { directoryOption, withHub } from './hub-options.ts';
import { photoProgress } from './photo-progress.ts';

async function swap(directory: string, own?: { folder: string; style: OwnModel['style'] }): Promise<void> {
  const { readOwnModel, swapEmbedder } = await import('../hub/identity/own-model.ts');
  const model = own && (await readOwnModel(own.folder, own.style));
  const { photos, metric, matched } = await withHub(directory, ({ faceStore }) =>
    swapEmbedder(faceStore, model, photoProgress()),
  );
  console.log(`Now using ${model?.name ?? 'the built-in embedder'}. Photos embedded again: ${photos}.`);
  console.log(
    `Scores keep their scale: a match's bar is this model's cosine ${metric.matchCosine.toFixed(3)}, and a mismatch's ${metric.mismatchCosine.toFixed(3)}.`,
  );
  if (matched !== undefined) console.log(`${Math.round(100 * matched)}% of the pairs of one person's photos match.`);
}

export const modelsCommand = new Command('models').description(
  "list the models, or swap in the centre's own face embedder",
);

modelsCommand
  .command('list', { isDefault: true })
  .description('list the built-in models and, on a hub, what it matches faces with')
  .addOption(directoryOption())
  .action(async ({ directory }: { directory: string }) => {
    const { MODELS } = await import('../models/manifest.ts');
    for (const [name, source] of Object.entries(MODELS)) {
      console.log(`${name.padEnd(16)}${source.licence.padEnd(15)}${source.package}@${source.version}`);
    }
    if (!existsSync(directory)) return;
    const { own, trained } = await withHub(directory, ({ faceStore }) => faceStore.setup());
    console.log(`\nEmbedder in use: ${own ? `${own.name} (${own.style}, SHA-256 ${own.sha256})` : 'built in'}`);
    console.log(`Trained head in use: ${trained?.metric ? 'Siamese' : 'none'}`);
    console.log(`Trained classifier in use: ${trained?.classifier?.kind ?? 'none'}`);
  });

modelsCommand
  .command('use')
  .description('swap in an ONNX face embedder, embed the photos again and set the thresholds anew')
  .argument('<folder>', 'holds one .onnx file that takes a 1×3×112×112 RGB face')
  .addOption(
    new Option('--style <style>', 'sface takes pixels from 0 to 255, arcface from -1 to 1')
      .choices(['sface', 'arcface'])
      .makeOptionMandatory(),
  )
  .addOption(directoryOption())
  .action((folder: string, { style, directory }: { style: OwnModel['style']; directory: string }) =>
    swap(directory, { folder, style }),
  );

modelsCommand
  .command('reset')
  .description('return to the built-in face embedder, and drop what was trained')
  .addOption(directoryOption())
  .action(({ directory }: { directory: string }) => swap(directory));
