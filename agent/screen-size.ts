import { DEFAULT_SCREEN, type ScreenSize } from '../vision/gaze/screen.ts';
import { SCREEN_SIDE_CM } from './config.ts';

/** The part of systeminformation's display that is used. On Linux its sizes are the EDID's, in millimetres. */
export interface Display {
  readonly main: boolean;
  readonly sizeX: number | null;
  readonly sizeY: number | null;
  readonly currentResX: number | null;
  readonly currentResY: number | null;
}

/** Projectors, televisions and some panels put zero, or only their shape (160×90), where the size belongs. */
export function sizeOfDisplays(displays: readonly Display[]): ScreenSize | null {
  const display = displays.find(({ main }) => main) ?? displays[0];
  const sides = [(display?.sizeX ?? 0) / 10, (display?.sizeY ?? 0) / 10];
  if (!sides.every((cm) => cm >= SCREEN_SIDE_CM.least && cm <= SCREEN_SIDE_CM.most)) return null;
  // The EDID describes the panel, however it is mounted.
  const portrait = (display.currentResY ?? 0) > (display.currentResX ?? 0);
  const [long, short] = [Math.max(...sides), Math.min(...sides)];
  return portrait ? { widthCm: short, heightCm: long } : { widthCm: long, heightCm: short };
}

export async function findScreenSize(given: ScreenSize | undefined, log: (line: string) => void): Promise<ScreenSize> {
  const said = (size: ScreenSize, origin: string): ScreenSize => {
    log(`Screen is ${size.widthCm.toFixed(1)} × ${size.heightCm.toFixed(1)} cm, ${origin}.`);
    return size;
  };
  if (given) return said(given, 'as configured');
  const { displays } = await import('systeminformation/displays');
  const reported = sizeOfDisplays(await displays());
  return reported
    ? said(reported, 'as the display reports')
    : said(DEFAULT_SCREEN, 'assumed (14 inches) because the display does not say; set "screen" in the config');
}
