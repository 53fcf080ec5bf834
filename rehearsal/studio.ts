import type { Picture } from '../vision/frame.ts';
import { mix } from './curves.ts';
import { Person } from './figure/person.ts';
import { Props } from './figure/props.ts';
import { paintRoom } from './figure/room.ts';
import { type Look, looks } from './looks.ts';
import { type Place, type Pose, restingPose } from './pose.ts';
import { opaque } from './render/paint.ts';
import { Raster } from './render/raster.ts';
import { Sensor } from './render/sensor.ts';

/** The light left with the lamps off: a face is lost in the noise. */
const DARK_SHARE = 0.016;
/** What little light gets through a thumb or a piece of tape. */
const COVERED_PIXEL = opaque(34, 16, 12);
/** The body moves in steps of about three pixels, so that most frames reuse its layer. */
const BODY_STEP_CM = { across: 0.3, away: 1 } as const;

/** The pixels behind some depth, kept until what they show changes. */
class Layer {
  #shown = '';
  #pixels = new Int32Array();

  lay(raster: Raster, content: unknown, draw: () => void): void {
    const wanted = JSON.stringify(content);
    if (wanted === this.#shown) {
      raster.pixels.set(this.#pixels);
      return;
    }
    draw();
    if (this.#pixels.length === 0) this.#pixels = raster.pixels.slice();
    else this.#pixels.set(raster.pixels);
    this.#shown = wanted;
  }
}

/** Draws one candidate in their room. A picture depends only on the pose and seed, never on the ones before it. */
export class Studio {
  readonly #look: Look;
  readonly #raster = new Raster();
  readonly #sensor = new Sensor();
  readonly #room: Int32Array;
  readonly #behindBody = new Layer();
  readonly #behindHead = new Layer();
  readonly #people = new Map<Look, Person>();
  readonly #props: Props;

  constructor(look: Look) {
    this.#look = look;
    this.#props = new Props(look);
    this.#room = paintRoom(look).texels;
  }

  draw(pose: Pose, seed: number): Picture {
    if (pose.fault === 'covered') this.#raster.pixels.fill(COVERED_PIXEL);
    else this.#drawScene(pose);
    if (pose.fault === 'dark') this.#raster.dim(DARK_SHARE);
    return this.#sensor.expose(this.#raster.pixels, pose.fault === 'frozen' ? 0 : seed);
  }

  #drawScene(pose: Pose): void {
    const raster = this.#raster;
    const others = othersIn(pose);
    const body = pose.present ? steppedPlace(pose) : null;
    const candidate = this.#person(this.#look);
    this.#behindHead.lay(raster, [others, body], () => {
      this.#behindBody.lay(raster, others, () => this.#drawRoom(others));
      if (body) candidate.drawBody(raster, body);
    });
    if (!pose.present) return;
    candidate.drawHead(raster, pose);
    this.#props.draw(raster, pose);
  }

  #drawRoom(others: readonly (Partial<Pose> | null)[]): void {
    this.#raster.pixels.set(this.#room);
    for (const [role, other] of others.entries()) {
      if (!other) continue;
      const person = this.#person(looks[(looks.indexOf(this.#look) + role + 1) % looks.length]);
      const pose = { ...restingPose, ...other };
      person.drawBody(this.#raster, pose);
      person.drawHead(this.#raster, pose);
    }
  }

  #person(look: Look): Person {
    const person = this.#people.get(look) ?? new Person(look);
    this.#people.set(look, person);
    return person;
  }
}

/** The invigilator, the neighbour and the second person: furthest first. */
function othersIn({ invigilator, neighbour, secondPerson, side }: Pose): (Partial<Pose> | null)[] {
  return [
    invigilator === null
      ? null
      : { x: mix(-135, 135, invigilator), y: 42, distance: 190, yaw: mix(-25, 25, invigilator), pitch: -12 },
    neighbour ? { x: -62, y: 0, distance: 145, yaw: -12, pitch: -8, eyePitch: -6 } : null,
    secondPerson ? { x: side * 23, y: 9, distance: 74, yaw: side * 16, pitch: -10, roll: -side * 6 } : null,
  ];
}

function steppedPlace({ x, y, distance }: Place): Place {
  const stepped = (value: number, step: number): number => Math.round(value / step) * step;
  const { across, away } = BODY_STEP_CM;
  return { x: stepped(x, across), y: stepped(y, across), distance: stepped(distance, away) };
}
