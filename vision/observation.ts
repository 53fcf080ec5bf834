import type { Box, Point, Region } from './geometry.ts';

/** Degrees. Positive yaw is toward the image's left, positive pitch is up, positive roll is clockwise in the image. */
export interface HeadPose {
  readonly yaw: number;
  readonly pitch: number;
  readonly roll: number;
}

export interface Eyes {
  /** Degrees that the eyes are turned within the head, signed as the head's are. */
  readonly yaw: number;
  readonly pitch: number;
  /** The gap between the lids over the eye's width: about 0.3 open, under 0.12 shut. */
  readonly openness: number;
}

export interface Face {
  /** 478 points as x, y, z in pixels of the frame. */
  readonly landmarks: Float32Array;
  /** The upright bounds of the landmarks. */
  readonly box: Box;
  /** The mesh model's belief that it saw a face, 0 to 1. */
  readonly confidence: number;
  /** False on the frame where a track starts. */
  readonly tracked: boolean;
  readonly head: HeadPose;
  readonly eyes: Eyes;
  /** How each eye looks, as a small normalised picture. */
  readonly eyePatches: readonly Float32Array[];
  /** The middle of the skull in pixels, which stays put when the head only turns. */
  readonly centre: Point;
  /** Pixels per centimetre at the face, taking it to be of average size. */
  readonly scale: number;
}

/** The chance that each cell shows a person, stretched over the whole frame. */
export interface PersonMask {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
  /** The time of the frame that it was computed on, which may be an earlier one. */
  readonly t: number;
}

/** A palm; at angle 0 the fingers point up. */
export type Hand = Region;

export interface SeenObject extends Box {
  readonly label: 'phone' | 'book';
  readonly score: number;
}

export type CameraFault = 'covered' | 'dark' | 'frozen' | 'unplugged';

/** The facts found in one frame. They identify the candidate, so they stay on the seat. */
export interface Observation {
  readonly t: number;
  readonly width: number;
  readonly height: number;
  /** The candidate's face. */
  readonly face: Face | null;
  /** The faces of everyone else in view, near or far. */
  readonly others: readonly Box[];
  readonly mask: PersonMask | null;
  /** The middle of a body at the seat, in pixels, also when its face cannot be seen. Null for an empty seat. */
  readonly body: Point | null;
  readonly hands: readonly Hand[];
  readonly objects: readonly SeenObject[];
  readonly fault: CameraFault | null;
}

/** How this candidate sits when working. Movement is judged and drawn relative to it. */
export type NeutralPose = Pick<Face, 'head' | 'eyes' | 'centre' | 'scale'>;
