import type { BarView, KioskAction } from '../../protocol/kiosk.ts';
import { apiUrl, sendAction } from '../candidate/seat-api.ts';

/** The native messaging host that knows the kiosk's link: agent/kiosk/link-host.ts. */
const LINK_HOST = 'invigil.kiosk_link';
const RETRY_MS = 2000;
/** The agent speaks every second. */
const SILENCE_MS = 10_000;

export interface LineEvents {
  onView(view: BarView, link: string): void;
  onLost(): void;
}

/** Follows the seat's agent, and finds it again after each of its restarts. */
export class AgentLine {
  readonly #events: LineEvents;
  #link: string | undefined;

  constructor(events: LineEvents) {
    this.#events = events;
    void this.#keep();
  }

  send(action: KioskAction): void {
    if (this.#link) void sendAction(this.#link, action);
  }

  async #keep(): Promise<never> {
    for (;;) {
      const answer = await chrome.runtime.sendNativeMessage(LINK_HOST, {}).catch(console.warn);
      this.#link = answer?.link ?? undefined;
      if (this.#link) await this.#follow(this.#link);
      this.#events.onLost();
      await new Promise((again) => setTimeout(again, RETRY_MS));
    }
  }

  #follow(link: string): Promise<void> {
    return new Promise((lost) => {
      const stream = new EventSource(apiUrl(link, 'bar'));
      const end = (): void => {
        clearTimeout(silence);
        stream.close();
        lost();
      };
      let silence = setTimeout(end, SILENCE_MS);
      stream.onerror = end;
      stream.onmessage = ({ data }: MessageEvent<string>) => {
        clearTimeout(silence);
        silence = setTimeout(end, SILENCE_MS);
        this.#events.onView(JSON.parse(data), link);
      };
    });
  }
}
