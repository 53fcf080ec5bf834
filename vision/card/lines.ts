import type { Region } from '../geometry.ts';
import { pointInRegion } from '../tensor.ts';
import { type Grey, greyAt, inverted, levelFor } from './grey.ts';
import { extent, findMarks, type Mark, merged } from './marks.ts';

/** A line of print. Its angle is right only to within half a turn. */
export interface PrintLine extends Region {
  readonly lightOnDark: boolean;
  /** How much it looks like print; only for ranking. */
  readonly score: number;
  /** Changes from ink to paper and back in a stretch as long as the line is tall. Blur takes them away. */
  readonly strokes: number;
}

/** A mark as seen along one direction, and the row that it has joined. */
interface MarkBox {
  readonly mark: Mark;
  readonly height: number;
  readonly left: number;
  readonly right: number;
  readonly aside: number;
  row: MarkBox[];
}

const DIRECTIONS = 18;
/** In pixels of one level of the pyramid; taller print is found on the next. */
const MARK_HEIGHT = { least: 3.5, leastWhenHalved: 7, most: 30 } as const;
/** In line heights: wide enough for a space in a typewriter face. */
const WIDEST_GAP = 1.25;
const HEIGHT_RATIO_AT_MOST = 1.75;
const STEP_ASIDE_AT_MOST = 0.36;
const LENGTH_IN_HEIGHTS = { least: 2.2, most: 50 } as const;
/** Bounds the work on a picture of gravel or static. */
const MARKS_AT_MOST = 4000;
const LINES_AT_MOST = 60;

/** Lines of print at any angle, likeliest first. They need no card edge, which fingers and pale walls hide. */
export function findLines(pyramid: readonly Grey[]): PrintLine[] {
  const found = pyramid.flatMap((grey, level) =>
    [false, true].flatMap((lightOnDark) => {
      const marks = findMarks(lightOnDark ? { ...grey, values: inverted(grey.values) } : grey)
        .sort((a, b) => b.pixels - a.pixels)
        .slice(0, MARKS_AT_MOST);
      const least = level === 0 ? MARK_HEIGHT.least : MARK_HEIGHT.leastWhenHalved;
      const scale = 2 ** level;
      return Array.from({ length: DIRECTIONS }, (_, n) => rowsAlong(marks, (n / DIRECTIONS - 0.25) * Math.PI, least))
        .flat()
        .map(({ x, y, width, height, angle }) => {
          const region = { x: x * scale, y: y * scale, width: width * scale, height: height * scale, angle };
          return judged(pyramid, region, lightOnDark);
        });
    }),
  );
  const kept: PrintLine[] = [];
  for (const line of found.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score)) {
    if (kept.length === LINES_AT_MOST) break;
    const beyond = Math.min(...kept.map((better) => overhang(better, line)));
    // A second try at the same print is worth reading, late, only if it may hold more of it.
    if (beyond > line.width / 2) kept.push(line);
    else if (beyond > line.height) kept.push({ ...line, score: line.score / 3 });
  }
  return kept.sort((a, b) => b.score - a.score);
}

/** Chains of marks of like height that follow one another in roughly this direction. */
function rowsAlong(marks: readonly Mark[], angle: number, leastHeight: number): Region[] {
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const boxes: MarkBox[] = [];
  for (const mark of marks) {
    const height = extent(mark, -sin, cos);
    if (height < leastHeight || height > MARK_HEIGHT.most) continue;
    const along = mark.x * cos + mark.y * sin;
    const half = extent(mark, cos, sin) / 2;
    const aside = mark.y * cos - mark.x * sin;
    const box: MarkBox = { mark, height, left: along - half, right: along + half, aside, row: [] };
    box.row.push(box);
    boxes.push(box);
  }
  boxes.sort((a, b) => a.left - b.left);
  for (let at = 0; at < boxes.length; at++) {
    const box = boxes[at];
    const reach = box.right + WIDEST_GAP * box.height;
    for (let next = at + 1; next < boxes.length && boxes[next].left < reach; next++) {
      const other = boxes[next];
      const taller = Math.max(box.height, other.height);
      if (Math.abs(other.aside - box.aside) > STEP_ASIDE_AT_MOST * taller || other.row === box.row) continue;
      if (taller > HEIGHT_RATIO_AT_MOST * Math.min(box.height, other.height)) continue;
      for (const member of other.row) {
        box.row.push(member);
        member.row = box.row;
      }
    }
  }
  const rows = boxes.filter((box) => box.row[0] === box).map(({ row }) => row.map(({ mark }) => mark));
  return rows.flatMap((row) => regionOf(row, angle));
}

function regionOf(row: readonly Mark[], roughAngle: number): Region[] {
  const whole = row.length === 1 ? row[0] : merged(row);
  const axis = Math.atan2(2 * whole.xy, whole.xx - whole.yy) / 2;
  const angle = axis + Math.PI * Math.round((roughAngle - axis) / Math.PI);
  if (Math.abs(angle - roughAngle) > (0.75 * Math.PI) / DIRECTIONS) return [];
  const cos = Math.cos(angle);
  const sin = Math.sin(angle);
  const ends = row.flatMap((mark) => {
    const along = (mark.x - whole.x) * cos + (mark.y - whole.y) * sin;
    return [along - extent(mark, cos, sin) / 2, along + extent(mark, cos, sin) / 2];
  });
  const [left, right] = [Math.min(...ends), Math.max(...ends)];
  const height = extent(whole, -sin, cos);
  const length = (right - left) / height;
  if (length < LENGTH_IN_HEIGHTS.least || length > LENGTH_IN_HEIGHTS.most) return [];
  const middle = (left + right) / 2;
  return [{ x: whole.x + middle * cos, y: whole.y + middle * sin, width: right - left, height, angle }];
}

/** Print is busy along and across its middle, and has quiet paper just above and below. */
function judged(pyramid: readonly Grey[], region: Region, lightOnDark: boolean): PrintLine {
  const { grey, scale } = levelFor(pyramid, region.height / 12);
  const length = region.width / region.height;
  const samples = Math.ceil(length * 10);
  const trace = (down: number): { values: Float32Array; mean: number; change: number } => {
    const from = pointInRegion(region, 0, down);
    const to = pointInRegion(region, 1, down);
    const values = new Float32Array(samples);
    let [sum, change] = [0, 0];
    for (let n = 0; n < samples; n++) {
      const share = n / samples;
      values[n] = greyAt(grey, (from.x + (to.x - from.x) * share) * scale, (from.y + (to.y - from.y) * share) * scale);
      sum += values[n];
      if (n > 0) change += Math.abs(values[n] - values[n - 1]);
    }
    return { values, mean: sum / samples, change: change / length };
  };
  const [above, upper, middle, lower, below] = [-0.25, 0.28, 0.5, 0.72, 1.25].map(trace);
  const inside = (upper.mean + middle.mean + lower.mean) / 3;
  const sign = lightOnDark ? -1 : 1;
  const [contrastAbove, contrastBelow] = [sign * (above.mean - inside), sign * (below.mean - inside)];
  const contrast = (contrastAbove + contrastBelow) / 2;
  const along = (upper.change + middle.change + lower.change) / 3;
  let across = 0;
  for (let n = 0; n < samples; n++) {
    across += Math.abs(upper.values[n] - middle.values[n]) + Math.abs(lower.values[n] - middle.values[n]);
  }
  const busy = Math.min(along, (10 * across) / samples) - (above.change + below.change) / 2;
  const standsOut = Math.min(contrastAbove, contrastBelow);
  const score = busy > 0 && standsOut > 0 ? Math.sqrt(busy * standsOut * length) : 0;
  return { ...region, lightOnDark, score, strokes: along / Math.max(1, 2 * contrast) };
}

/** How far a line sticks out past the ends of a better one that it lies along. */
function overhang(better: Region, line: Region): number {
  const cos = Math.cos(better.angle);
  const sin = Math.sin(better.angle);
  const along = (line.x - better.x) * cos + (line.y - better.y) * sin;
  const aside = (line.y - better.y) * cos - (line.x - better.x) * sin;
  if (Math.abs(aside) > 0.6 * better.height) return Number.POSITIVE_INFINITY;
  // Taller as well as longer, it has caught something beside the print.
  const swollen = line.height > 1.12 * better.height && better.width > 4.5 * better.height;
  if (swollen && Math.abs(along) < line.width / 2) return 0;
  return Math.abs(along) + (line.width * Math.abs(Math.cos(line.angle - better.angle)) - better.width) / 2;
}
