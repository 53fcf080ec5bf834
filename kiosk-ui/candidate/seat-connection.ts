import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { KioskAction, Language, PageView } from '../../protocol/kiosk.ts';
import { apiUrl, sendAction } from './seat-api.ts';

/** What the page shows without a view from the seat: `refused` needs a new link, the others pass by themselves. */
export type Outage = 'connecting' | 'lost' | 'refused';

/** Follows the seat's view for as long as its element is on a visible page. */
export class SeatConnection implements ReactiveController {
  view: PageView | { readonly step: Outage } = { step: 'connecting' };
  /** The last that the seat gave, which holds through an outage. */
  language: Language = 'en';
  readonly #host: ReactiveControllerHost;
  #events: EventSource | undefined;

  constructor(host: ReactiveControllerHost) {
    this.#host = host;
    host.addController(this);
  }

  hostConnected(): void {
    document.addEventListener('visibilitychange', this.#follow);
    // A new link differs only in its fragment, which reloads nothing.
    window.addEventListener('hashchange', this.#follow);
    this.#follow();
  }

  hostDisconnected(): void {
    document.removeEventListener('visibilitychange', this.#follow);
    window.removeEventListener('hashchange', this.#follow);
    this.#events?.close();
  }

  /** False when the seat did not take it. */
  send(action: KioskAction): Promise<boolean> {
    return sendAction(location.href, action);
  }

  readonly #follow = (): void => {
    this.#events?.close();
    if (document.hidden) return;
    const events = new EventSource(apiUrl(location.href, 'views'));
    events.onmessage = ({ data }: MessageEvent<string>) => this.#show(JSON.parse(data));
    events.onerror = () => this.#show({ step: events.readyState === EventSource.CLOSED ? 'refused' : 'lost' });
    this.#events = events;
  };

  #show(view: SeatConnection['view']): void {
    this.view = view;
    if ('language' in view) this.language = view.language;
    this.#host.requestUpdate();
  }
}
