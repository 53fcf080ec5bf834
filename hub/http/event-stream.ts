import type { FeedFlag, ProctorEvents } from '../../protocol/feed-messages.ts';
import { frameBacklogBytes, proctorBacklogBytes } from '../broker/proctor-broker.ts';
import type { Feed } from '../feed/feed.ts';

export interface EventStreamOptions {
  feed: Feed;
  sitting: string;
  /** The sitting's flags so far. */
  flags: FeedFlag[];
  /** Asked before each wall, so that signing out or expiry ends an open stream. */
  isSignedIn(): boolean;
}

/** One sitting's feed as server-sent events. A slow reader loses frames first, and then its connection. */
export function eventStream({ feed, sitting, flags, isSignedIn }: EventStreamOptions): Response {
  let stop = (): void => {};
  const body = new ReadableStream<Uint8Array>(
    {
      start(controller): void {
        const send = <Name extends keyof ProctorEvents>(name: Name, data: ProctorEvents[Name]): void =>
          controller.enqueue(Buffer.from(`event: ${name}\ndata: ${JSON.stringify(data)}\n\n`));
        send('flags', flags);
        stop = feed.watch(sitting, (event) => {
          const backlogBytes = -(controller.desiredSize ?? 0);
          if (backlogBytes > proctorBacklogBytes || (event.type === 'wall' && !isSignedIn())) {
            stop();
            controller.close();
          } else if (event.type === 'wall') send('wall', event.wall);
          else if (event.type === 'flag') send('flags', [event.flag]);
          else if (backlogBytes < frameBacklogBytes) {
            send('frame', { pseudonym: event.pseudonym, jpeg: event.jpeg.toString('base64') });
          }
        });
      },
      cancel: () => stop(),
    },
    new ByteLengthQueuingStrategy({ highWaterMark: 0 }),
  );
  return new Response(body, { headers: { 'Content-Type': 'text/event-stream' } });
}
