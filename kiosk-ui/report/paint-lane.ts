import { LANE_PIXELS, type Lane } from './lanes.ts';
import { themeColour } from './report-part.ts';

/** The frames in view. */
export interface View {
  readonly first: number;
  readonly count: number;
}

interface Column {
  readonly x: number;
  readonly width: number;
  /** Infinite where nothing was measured. */
  readonly low: number;
  readonly high: number;
}

const PADDING_PIXELS = 5;

/** At most one column a pixel, each with its extremes, so that one odd frame in an hour still shows. */
function columnsOf(values: Lane['values'], view: View, pixels: number): Column[] {
  const count = Math.min(view.count, Math.floor(pixels));
  const edge = (column: number): number => Math.floor((column * view.count) / count);
  return Array.from({ length: count }, (_, column) => {
    let [low, high] = [Infinity, -Infinity];
    for (const value of values.slice(view.first + edge(column), view.first + edge(column + 1))) {
      if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
    }
    const [x, next] = [column, column + 1].map((at) => Math.round((edge(at) * pixels) / view.count));
    return { x, width: next - x, low, high };
  });
}

/** Paints a lane with its top left at the pen's origin. */
export function paintLane(pen: CanvasRenderingContext2D, lane: Lane, view: View, width: number): void {
  const height = LANE_PIXELS[lane.style];
  const [foot, top] = lane.range;
  const y = (value: number): number =>
    height - PADDING_PIXELS - ((value - foot) / (top - foot)) * (height - 2 * PADDING_PIXELS);
  const columns = columnsOf(lane.values, view, width);

  pen.fillStyle = themeColour(lane.opensGroup ? 'line' : 'raised');
  pen.fillRect(0, 0, width, 1);
  pen.fillStyle = pen.strokeStyle = themeColour(lane.colour);
  if (lane.style === 'bars') {
    for (const { x, width, low, high } of columns) {
      // Faint up to the most in a column and solid up to the least, so that a brief gap shows as well as a brief peak.
      pen.globalAlpha = 0.6;
      for (const value of [high, low]) pen.fillRect(x, y(value), width, y(0) - y(value));
    }
    pen.globalAlpha = 1;
    return;
  }

  pen.lineWidth = 1.5;
  pen.lineJoin = pen.lineCap = 'round';
  pen.beginPath();
  for (const [index, { x, width, low, high }] of columns.entries()) {
    if (low === Infinity) continue;
    if (!Number.isFinite(columns[index - 1]?.low)) pen.moveTo(x + width / 2 - 0.5, y(low));
    for (const value of [low, high]) pen.lineTo(x + width / 2, y(value));
  }
  pen.stroke();

  pen.fillStyle = themeColour('warning');
  pen.globalAlpha = 0.55;
  for (const limit of lane.limits) {
    for (let x = 0; x < width; x += 8) pen.fillRect(x, Math.round(y(limit)), 4, 1);
  }
  pen.globalAlpha = 1;
}
