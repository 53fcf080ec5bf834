/// <reference types="chrome" />
import type { BarView, KioskAction } from '../../protocol/kiosk.ts';

/*
 * The service worker alone holds the kiosk's token. On each page of the exam, a content script (`page`) places a frame
 * (`bar`) of the extension's own origin. The script shares the page's process, so it learns only where the frame goes.
 */

export type Edge = 'top' | 'bottom';

export interface BarShape {
  readonly height: number;
  /** A panel or a cover needs the whole window. */
  readonly fills: boolean;
}

/** Null on a page that has no bar. */
export type ToPage = (BarShape & { readonly edge: Edge }) | null;
export type ToBar = Pick<BarView, 'language' | 'exam'> & { readonly edge: Edge };
export type FromBar =
  | { readonly type: 'act'; readonly action: KioskAction }
  | ({ readonly type: 'shape' } & BarShape)
  | { readonly type: 'move' | 'show-kiosk' };

const RECONNECT_MS = 500;

/**
 * Keeps a port to the service worker, which Chromium may stop at any time, and returns the way to post to it.
 * `pair` is a secret of one page's script and frame, so a copy of the frame that the page makes itself is told nothing.
 */
export function keepPort<In, Out = never>(
  role: 'page' | 'bar',
  pair: string,
  onMessage: (message: In) => void,
): (message: Out) => void {
  let port: chrome.runtime.Port | undefined;
  function connect(): void {
    port?.disconnect();
    port = chrome.runtime.connect({ name: `${role} ${pair}` });
    port.onMessage.addListener(onMessage);
    port.onDisconnect.addListener(() => {
      port = undefined;
      setTimeout(connect, RECONNECT_MS);
    });
  }
  // A page that comes back from the browser's cache has lost its port without being told.
  addEventListener('pageshow', ({ persisted }) => persisted && connect());
  connect();
  return (message) => port?.postMessage(message);
}
