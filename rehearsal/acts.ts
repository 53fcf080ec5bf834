import type { Point } from '../vision/geometry.ts';
import { wander } from './chance.ts';
import { smoothstep } from './curves.ts';
import { lookingAt, type Pose } from './pose.ts';
import type { Act } from './script.ts';
import { readingPoint } from './working.ts';

export type Span = Pick<Act, 'start' | 'end'>;
type Side = Pose['side'];

/** Reads something small that lies at `point`, in screen units. */
export function looksAt(span: Span, kind: Act['kind'], point: Point, headShare: number): Act {
  return {
    ...span,
    kind,
    ease: 0.3,
    change(usual, t) {
      const word = readingPoint(0, t);
      const target = { x: point.x + 0.2 * (word.x - 0.5), y: point.y + 0.15 * (word.y - 0.5) };
      return lookingAt(target, { ...usual, headShare, headToward: point });
    },
  };
}

export function turnsHead(span: Span, yaw: number, pitch: number): Act {
  return {
    ...span,
    kind: 'head-turned',
    ease: 0.6,
    change: (_, t) => ({
      yaw: yaw + 2 * wander(t, 1),
      pitch: pitch + 2 * wander(t, 2),
      eyeYaw: yaw / 5,
      eyePitch: pitch / 5,
    }),
  };
}

/** Leans far out of the usual place, by `reach` centimetres toward the image's right, still watching the screen. */
export function leansOut(span: Span, reach: number): Act {
  return {
    ...span,
    kind: 'movement',
    ease: 0.9,
    change: (usual, t) =>
      lookingAt(readingPoint(0, t), {
        x: reach + wander(t, 3),
        y: usual.y - 2,
        distance: usual.distance + 3,
        roll: reach / 2,
      }),
  };
}

/** Gets up and steps out of view, which they are for the whole span. */
export function leavesSeat(span: Span, side: Side): Act {
  const walkSeconds = 1.2;
  return {
    ...span,
    kind: 'absent',
    ease: 0,
    change(usual, t) {
      const gone = smoothstep(-walkSeconds, 0, Math.min(t - span.start, span.end - t));
      return {
        present: gone < 1,
        x: usual.x + side * 75 * gone ** 1.5,
        y: usual.y + 32 * gone,
        distance: usual.distance + 20 * gone,
        yaw: usual.yaw - side * 50 * gone,
      };
    },
    lead: walkSeconds,
  };
}

export function getsHelp(span: Span, side: Side): Act {
  return { ...span, kind: 'second-person', ease: 0, change: () => ({ secondPerson: true, side }) };
}

/** Holds the thing up and goes on reading the screen, so that only the thing gives them away. */
export function holdsUp(span: Span, thing: 'phone' | 'book', side: Side): Act {
  return { ...span, kind: thing, ease: 0, change: () => ({ holding: thing, side }) };
}

export function cameraFails(span: Span, fault: NonNullable<Pose['fault']>): Act {
  return { ...span, kind: 'camera-fault', ease: 0, change: () => ({ fault }) };
}

export function invigilatorPasses(span: Span, toward: Side): Act {
  const walked = (t: number): number => (t - span.start) / (span.end - span.start);
  return { ...span, kind: null, ease: 0, change: (_, t) => ({ invigilator: 0.5 + toward * (walked(t) - 0.5) }) };
}

export function raisesHand(span: Span, side: Side): Act {
  return { ...span, kind: null, ease: 0, change: () => ({ hands: 1, side }) };
}
