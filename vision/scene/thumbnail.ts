import type { Picture } from '../frame.ts';
import type { Box } from '../geometry.ts';

const COLUMNS = 32;
const ROWS = 24;
/** Each cell averages this many samples a side: enough to calm sensor noise, at a fiftieth of reading every pixel. */
const SAMPLES = 3;

/** Grey levels that a cell must move by to count as changed; sensor noise and compression stay under it. */
const CELL_CHANGE_LEVELS = 14;

/** Where each sample lies in a row of pixels, in bytes. */
function columnOffsets(width: number): number[] {
  const offsets: number[] = [];
  for (let sample = 0.5; sample < COLUMNS * SAMPLES; sample++)
    offsets.push(3 * Math.floor((sample * width) / (COLUMNS * SAMPLES)));
  return offsets;
}

/** A coarse grey copy of a frame, for deciding cheaply whether a model needs to look again. */
export class Thumbnail {
  private readonly cells = new Float32Array(COLUMNS * ROWS);
  private readonly cellWidth: number;
  private readonly cellHeight: number;
  /** Grey levels, 0 to 255. */
  readonly brightness: number;

  constructor({ width, height, rgb }: Picture) {
    this.cellWidth = width / COLUMNS;
    this.cellHeight = height / ROWS;
    const offsets = columnOffsets(width);
    let total = 0;
    for (let row = 0; row < ROWS * SAMPLES; row++) {
      const line = Math.floor(((row + 0.5) * height) / (ROWS * SAMPLES)) * width * 3;
      const firstCell = Math.floor(row / SAMPLES) * COLUMNS;
      for (let column = 0; column < COLUMNS; column++) {
        let sum = 0;
        for (let sample = SAMPLES * column; sample < SAMPLES * (column + 1); sample++) {
          const at = line + offsets[sample];
          sum += rgb[at] + 2 * rgb[at + 1] + rgb[at + 2];
        }
        const share = sum / (4 * SAMPLES * SAMPLES);
        this.cells[firstCell + column] += share;
        total += share;
      }
    }
    this.brightness = total / this.cells.length;
  }

  /** Up to 1. A dim room has less contrast to change by. */
  get contrast(): number {
    return Math.min(1, 0.3 + this.brightness / 128);
  }

  /** The share of cells that stand out from their neighbour. A smooth glow through a finger or tape has none. */
  detail(levels: number): number {
    let edges = 0;
    for (let cell = 0; cell < this.cells.length - COLUMNS; cell++) {
      const across = (cell + 1) % COLUMNS === 0 ? 0 : Math.abs(this.cells[cell] - this.cells[cell + 1]);
      if (Math.max(across, Math.abs(this.cells[cell] - this.cells[cell + COLUMNS])) > levels) edges++;
    }
    return edges / this.cells.length;
  }

  /** The most that any cell differs by, in grey levels. */
  largestStepFrom(other: Thumbnail): number {
    return this.cells.reduce((most, tone, cell) => Math.max(most, Math.abs(tone - other.cells[cell])), 0);
  }

  /** The share of cells that are under `level` here, and were well above it in `earlier`. */
  blackenedSince(earlier: Thumbnail, level: number): number {
    return (
      this.cells.filter((tone, cell) => tone < level && earlier.cells[cell] > 2 * level).length / this.cells.length
    );
  }

  /**
   * The share of the picture that shows something that `earlier` does not, leaving out the inside of `ignored`.
   * A body that sways only moves its tones to the next cell, which does not count.
   */
  noveltySince(earlier: Thumbnail, ignored?: Box): number {
    const levels = CELL_CHANGE_LEVELS * this.contrast;
    let changed = 0;
    for (let cell = 0; cell < this.cells.length; cell++) {
      const tone = this.cells[cell];
      if (Math.abs(tone - earlier.cells[cell]) <= levels || (ignored && this.isInside(cell, ignored))) continue;
      if (!earlier.hasAround(cell, tone, levels)) changed++;
    }
    return changed / this.cells.length;
  }

  /** Whether `tone` lies among those of the cell and its eight neighbours, give or take `levels`. */
  private hasAround(cell: number, tone: number, levels: number): boolean {
    const [column, row] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
    let [darkest, lightest] = [Infinity, -Infinity];
    for (let y = Math.max(0, row - 1); y <= Math.min(ROWS - 1, row + 1); y++) {
      for (let x = Math.max(0, column - 1); x <= Math.min(COLUMNS - 1, column + 1); x++) {
        darkest = Math.min(darkest, this.cells[y * COLUMNS + x]);
        lightest = Math.max(lightest, this.cells[y * COLUMNS + x]);
      }
    }
    return tone >= darkest - levels && tone <= lightest + levels;
  }

  private isInside(cell: number, box: Box): boolean {
    const x = ((cell % COLUMNS) + 0.5) * this.cellWidth;
    const y = (Math.floor(cell / COLUMNS) + 0.5) * this.cellHeight;
    return Math.abs(x - box.x) < box.width / 2 && Math.abs(y - box.y) < box.height / 2;
  }
}
