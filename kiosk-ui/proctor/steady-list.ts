import type { LitElement, ReactiveController } from 'lit';
import { steadyOrder } from './steady-order.ts';

/** A pointer that has moved within this time is on its way to something, which must be there when it arrives. */
const aimingMs = 1500;

/** Reorders a host's entries, which carry `data-key`, without moving the one under the pointer or the keyboard. */
export class SteadyList implements ReactiveController {
  readonly #host: LitElement;
  #shown: string[] = [];
  #aiming: number | undefined;
  #focused: Element | null | undefined;

  constructor(host: LitElement) {
    this.#host = host;
    host.addController(this);
    host.addEventListener('pointermove', () => {
      clearTimeout(this.#aiming);
      this.#aiming = window.setTimeout(this.#settle, aimingMs);
    });
    host.addEventListener('pointerleave', this.#settle);
  }

  /** Call it once in each render. */
  arrange<Entry>(entries: Entry[], keyOf: (entry: Entry) => string): Entry[] {
    const inUse = this.#host.renderRoot.querySelectorAll<HTMLElement>(
      '[data-key]:is(:hover, :focus-visible, :has(:focus-visible))',
    );
    const pinned = [...inUse].map(({ dataset }) => dataset.key ?? '');
    const byKey = new Map(entries.map((entry) => [keyOf(entry), entry]));
    this.#shown = steadyOrder([...byKey.keys()], this.#shown, pinned, this.#aiming !== undefined);
    return this.#shown.map((key) => byKey.get(key) as Entry);
  }

  hostUpdate(): void {
    this.#focused = this.#host.shadowRoot?.activeElement;
  }

  /** An element loses the focus when it is moved in the document, even to the same place. */
  hostUpdated(): void {
    if (this.#focused instanceof HTMLElement) this.#focused.focus({ preventScroll: true });
  }

  readonly #settle = (): void => {
    clearTimeout(this.#aiming);
    this.#aiming = undefined;
    this.#host.requestUpdate();
  };
}
