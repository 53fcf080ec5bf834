import { liveClock } from '../../agent/capture/live.ts';
import type { Supervised } from '../../agent/supervisor.ts';
import type { Job, Report, Task } from '../../agent/worker/messages.ts';
import type { Flag } from '../../protocol/flag.ts';
import { looks } from '../../rehearsal/looks.ts';
import { drawPhoto } from '../../rehearsal/photo.ts';
import type { FaceCrop } from '../../vision/identity/crop.ts';
import { photoOf } from './check-in-centre.ts';
import { avatarFrame } from './test-centre.ts';

const FRAME_MS = 200;
const pictures = new Map<number, Promise<{ plainJpeg: Buffer; crops: FaceCrop[] }>>();

export function picturesOf(look: number) {
  async function draw() {
    const plainJpeg = await drawPhoto(looks[look]);
    const crops = await Promise.all([1, 2].map((take) => photoOf({ look: looks[look] }, take)));
    return { plainJpeg, crops: crops as FaceCrop[] };
  }
  if (!pictures.has(look)) pictures.set(look, draw());
  return pictures.get(look) as ReturnType<typeof draw>;
}

/**
 * Takes the place of `Supervisor` and its camera process, for tests of all that lies above them. It reports at once
 * what the real one would come to see of a drawn candidate, who takes many seconds and much CPU to play.
 */
export class ScriptedCamera {
  static readonly running = new Set<ScriptedCamera>();
  readonly job: Job;
  readonly flags: Flag[] = [];
  task: Task = { type: 'monitor', seatingGuide: false };
  readonly #timer: NodeJS.Timeout;
  readonly #avatar = avatarFrame();

  constructor({ job, onReport }: Supervised) {
    this.job = job();
    ScriptedCamera.running.add(this);
    this.#timer = setInterval(async () => {
      for (const report of await this.#see()) if (ScriptedCamera.running.has(this)) onReport(report);
    }, FRAME_MS);
  }

  assign(task: Task) {
    this.task = task;
  }

  async stop() {
    clearInterval(this.#timer);
    ScriptedCamera.running.delete(this);
  }

  async #see(): Promise<Report[]> {
    const { job } = this;
    if (job.input.kind !== 'rehearsal') throw new Error('Only a drawn candidate can be scripted');
    const { look, card, followsCues } = job.input;
    const { plainJpeg, crops } = await picturesOf(look);
    const { task } = this;
    const guide = { advice: 'well-seated', faceFound: true, plainJpeg } as const;
    if (task.type === 'find-face') return [{ type: 'face-sight', ...guide }];
    if (task.type === 'read-card') {
      const sight = { type: 'card-sight', advice: card ? 'clear' : 'no-card', plainJpeg } as const;
      return card ? [sight, { type: 'card-reading', reading: { kind: 'code', codes: [card.studentId] } }] : [sight];
    }
    if (task.type === 'challenge') {
      const liveness = { method: task.method, outcome: followsCues ? 'passed' : 'failed' } as const;
      return [{ type: 'challenged', run: task.run, liveness, crops, card: null }];
    }
    if (job.type !== 'watch') return [];
    const t = liveClock();
    const live = { ...this.#avatar, t };
    const seen = { type: 'frame', t, live, light: 120, cameraFault: false, dropped: 0, faceFound: true } as const;
    if (task.type !== 'monitor') return [{ ...seen, flags: [], recorded: null }];
    const pixels = { plain: { t, plainJpeg }, crop: job.crops ? crops[0] : undefined };
    return [
      { ...seen, ...pixels, flags: this.flags.splice(0), recorded: live, guide: task.seatingGuide ? guide : undefined },
    ];
  }
}
