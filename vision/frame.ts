/** Packed 8-bit RGB, upright, rows from the top. */
export interface Picture {
  readonly width: number;
  readonly height: number;
  readonly rgb: Uint8Array;
}

/** Camera pixels. Nothing that publishes, stores or logs may accept one. */
export interface RawFrame extends Picture {
  readonly kind: 'raw';
  /** Seconds: from the start of a video, or since 1970 on a live seat. */
  readonly t: number;
  /** The image's name, when frames come from a folder. */
  readonly file?: string;
}
