/** `live` may be lost, `sure` is acknowledged, and `retained` is also kept for whoever subscribes later. */
export type Manner = 'live' | 'sure' | 'retained';

/** The broker that proctors use: the hub's own or a relay. The rest of the feed cannot tell which. */
export interface Outlet {
  readonly connected: boolean;
  /** Resolves on the broker's receipt, and rejects if it refuses or the connection ends first. */
  publish(topic: string, payload: Buffer, manner: Manner): Promise<void>;
  close(): Promise<void>;
}

export interface OutletEvents {
  /** The broker may have lost all that it held. */
  onConnect(): void;
  onRequest(sitting: string, payload: Buffer): void;
}

export const publishOptions = {
  live: { qos: 0, retain: false },
  sure: { qos: 1, retain: false },
  retained: { qos: 1, retain: true },
} as const;
