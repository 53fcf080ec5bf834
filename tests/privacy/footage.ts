import { readdirSync } from 'node:fs';
import { openSource } from '../../agent/capture/frame-source.ts';
import { dataPath } from '../support/data.ts';

export interface Footage {
  name: string;
  kind: 'video' | 'folder';
  path: string;
}

export const FPS = 10;

export const pointingPeople = (): Footage[] =>
  readdirSync(dataPath('pointing04')).map((name) => ({ name, kind: 'folder', path: dataPath('pointing04', name) }));

export const video = (name: string): Footage => ({ name, kind: 'video', path: dataPath('videos', `${name}.mp4`) });

export const videos = () => readdirSync(dataPath('videos')).map((file) => video(file.replace(/\.mp4$/, '')));

export const london = (name: 'neutral' | 'smiling'): Footage => ({
  name,
  kind: 'folder',
  path: dataPath('london', name),
});

export async function* framesOf(footage: Footage) {
  yield* await openSource(footage, { fps: FPS });
}
