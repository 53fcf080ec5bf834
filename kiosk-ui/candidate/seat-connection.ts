import type { ReactiveController, ReactiveControllerHost } from 'lit';
import type { KioskAction, KioskView } from '../../protocol/kiosk.ts';

/** What the page shows without a view from the seat: `refused` needs a new link, the others pass by themselves. */
export type Outage = 'connecting' | 'lost' | 'refused';

/** Follows the seat's view for as long as its element is on a visible page. */
export class SeatConnection implements ReactiveController {
  view: KioskView | { readonly step: Outage } = { step: 'connecting' };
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
  async send(action: KioskAction): Promise<boolean> {
    const response = await fetch(this.#url('actions'), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(action),
      keepalive: true,
    }).catch(() => null);
    return response?.ok ?? false;
  }

  readonly #follow = (): void => {
    this.#events?.close();
    if (document.hidden) return;
    const events = new EventSource(this.#url('views'));
    events.onmessage = ({ data }: MessageEvent<string>) => this.#show(JSON.parse(data));
    events.onerror = () => this.#show({ step: events.readyState === EventSource.CLOSED ? 'refused' : 'lost' });
    this.#events = events;
  };

  #show(view: SeatConnection['view']): void {
    this.view = view;
    this.#host.requestUpdate();
  }

  #url(route: 'actions' | 'views'): string {
    return `/api/${route}?${new URLSearchParams({ token: location.hash.slice(1) })}`;
  }
}
