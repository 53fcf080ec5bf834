import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { pack, unpack } from './envelope.ts';
import type { RequestKinds } from './requests.ts';

const defaultTimeoutMs = 10_000;

const exchangeSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('request'), id: z.uuid(), kind: z.string(), content: z.unknown() }),
  /** `content` is null when the request could not be answered. */
  z.object({ type: z.literal('answer'), id: z.uuid(), content: z.unknown() }),
]);

export type RequestOf<Kinds extends RequestKinds, Kind extends keyof Kinds> = z.infer<Kinds[Kind]['request']>;
/** `body` travels as bytes, beside the rest. */
export type AnswerOf<Kinds extends RequestKinds, Kind extends keyof Kinds> = z.infer<Kinds[Kind]['answer']> & {
  body?: Uint8Array;
};
export type Handler<Kinds extends RequestKinds, Kind extends keyof Kinds, Peer> = (
  request: RequestOf<Kinds, Kind>,
  body: Buffer,
  peer: Peer,
) => AnswerOf<Kinds, Kind> | Promise<AnswerOf<Kinds, Kind>>;

export interface AskOptions {
  body?: Uint8Array;
  timeoutMs?: number;
}

export interface ExchangeOptions<Asks, Answers, Peer> {
  asks: Asks;
  answers: Answers;
  /** False when the peer is not connected. */
  send(payload: Buffer, peer: Peer): boolean;
  onFault(kind: string, error: unknown): void;
}

/** One end of the requests and answers between seats and their hub. Nothing here is stored or sent again. */
export class Exchange<Asks extends RequestKinds, Answers extends RequestKinds, Peer> {
  readonly #options: ExchangeOptions<Asks, Answers, Peer>;
  readonly #handlers = new Map<string, Handler<Answers, string, Peer>>();
  readonly #waiting = new Map<string, { peer: Peer; settle(content: unknown, body?: Buffer): void }>();

  constructor(options: ExchangeOptions<Asks, Answers, Peer>) {
    this.#options = options;
  }

  answer<Kind extends keyof Answers & string>(kind: Kind, handler: Handler<Answers, Kind, Peer>): void {
    this.#handlers.set(kind, handler as Handler<Answers, string, Peer>);
  }

  /** Null when the peer is away, fails, or takes too long. */
  ask<Kind extends keyof Asks & string>(
    peer: Peer,
    kind: Kind,
    request: RequestOf<Asks, Kind>,
    { body, timeoutMs = defaultTimeoutMs }: AskOptions = {},
  ): Promise<AnswerOf<Asks, Kind> | null> {
    return new Promise((resolve) => {
      const id = randomUUID();
      const settle = (content: unknown, body?: Buffer): void => {
        clearTimeout(timer);
        this.#waiting.delete(id);
        const { data, success } = this.#options.asks[kind].answer.safeParse(content);
        resolve(success ? ({ ...(data as object), body } as AnswerOf<Asks, Kind>) : null);
      };
      const timer = setTimeout(settle, timeoutMs, null);
      this.#waiting.set(id, { peer, settle });
      if (!this.#options.send(pack({ type: 'request', id, kind, content: request }, body), peer)) settle(null);
    });
  }

  /** False when the payload is neither a request nor an answer. */
  take(peer: Peer, payload: Buffer): boolean {
    const message = unpack(exchangeSchema, payload);
    if (!message) return false;
    const { header, body } = message;
    const waiting = this.#waiting.get(header.id);
    if (header.type === 'request') void this.#reply(peer, header, body);
    else if (waiting && waiting.peer === peer) waiting.settle(header.content, body);
    return true;
  }

  /** Runs a kind's handler. Null for an unknown kind or a request that does not fit its schema. */
  async handle(peer: Peer, kind: string, content: unknown, body: Buffer): Promise<{ body?: Uint8Array } | null> {
    const handler = this.#handlers.get(kind);
    const request = handler && this.#options.answers[kind].request.safeParse(content);
    return request?.success && handler ? handler(request.data as RequestOf<Answers, string>, body, peer) : null;
  }

  /** Ends every wait, as unanswered. */
  abandon(): void {
    for (const { settle } of this.#waiting.values()) settle(null);
  }

  async #reply(peer: Peer, request: { id: string; kind: string; content: unknown }, body: Buffer): Promise<void> {
    const answer = await this.handle(peer, request.kind, request.content, body).catch((error: unknown) => {
      this.#options.onFault(request.kind, error);
      return null;
    });
    const content = answer && { ...answer, body: undefined };
    this.#options.send(pack({ type: 'answer', id: request.id, content }, answer?.body), peer);
  }
}
