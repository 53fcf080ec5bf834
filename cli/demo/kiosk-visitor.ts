import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import type { KioskAction, KioskView } from '../../protocol/kiosk.ts';

function pressFor(view: KioskView): KioskAction | null {
  if (view.step === 'notice') return { type: 'consent', choice: 'agreed' };
  return view.step === 'face' && view.canStart ? { type: 'challenge', method: 'turn-and-look' } : null;
}

/** Presses a kiosk's buttons for a drawn candidate, who has no fingers. Ends once they are seated, or must wait. */
export async function visitKiosk(link: string, onView?: (view: KioskView) => void): Promise<'seating' | 'invigilator'> {
  const { origin, hash } = new URL(link);
  const url = (route: string): string => `${origin}/api/${route}?token=${hash.slice(1)}`;
  const input = Readable.from((await fetch(url('views'))).body ?? []);
  try {
    for await (const line of createInterface({ input })) {
      if (!line) continue;
      const view: KioskView = JSON.parse(line.slice('data: '.length));
      onView?.(view);
      if (view.step === 'seating' || view.step === 'invigilator') return view.step;
      const action = pressFor(view);
      if (action) await fetch(url('actions'), { method: 'POST', headers: { origin }, body: JSON.stringify(action) });
    }
    throw new Error('The kiosk closed');
  } finally {
    input.destroy();
  }
}
