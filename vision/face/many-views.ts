import type { Picture } from '../frame.ts';
import type { Region } from '../geometry.ts';
import { loadCanonicalFace } from './canonical.ts';
import type { FaceMesh } from './mesh.ts';

/** Shifts across and down as shares of the crop, and its size. Each is seen as it is and mirrored. */
const VIEWS = [
  [0, 0, 1],
  [0.02, 0.02, 0.95],
  [-0.02, -0.01, 1.05],
  [0.01, -0.02, 0.97],
] as const;
/** The mirror images of the ten iris points, which the average face lacks. */
const IRIS_TWINS = [473, 476, 475, 474, 477, 468, 471, 470, 469, 472];

function mirrorTwins(): number[] {
  const { points } = loadCanonicalFace();
  const key = (x: number, point: number): string => [x, points[3 * point + 1], points[3 * point + 2]].join();
  const indices = Array.from({ length: points.length / 3 }, (_, point) => point);
  const byPlace = new Map(indices.map((point) => [key(points[3 * point], point), point]));
  return [...indices.map((point) => byPlace.get(key(-points[3 * point], point)) ?? point), ...IRIS_TWINS];
}

/** Landmarks jitter with the crop. A video averages that out over frames; a lone image has to over crops. */
export class ManyViews {
  private readonly mesh: Pick<FaceMesh, 'find'>;
  private readonly twins = mirrorTwins();

  constructor(mesh: Pick<FaceMesh, 'find'>) {
    this.mesh = mesh;
  }

  async landmarksFrom(picture: Picture, region: Region): Promise<Float32Array> {
    const average = new Float32Array(3 * this.twins.length);
    for (const [across, down, size] of VIEWS) {
      for (const hand of [1, -1]) {
        const { landmarks } = await this.mesh.find(picture, {
          x: region.x + hand * across * region.width,
          y: region.y + hand * down * region.height,
          width: hand * size * region.width,
          height: size * region.height,
          angle: region.angle,
        });
        this.twins.forEach((twin, point) => {
          const at = 3 * (hand > 0 ? point : twin);
          average[at] += landmarks[3 * point];
          average[at + 1] += landmarks[3 * point + 1];
          average[at + 2] += hand * landmarks[3 * point + 2];
        });
      }
    }
    return average.map((sum) => sum / (2 * VIEWS.length));
  }
}
