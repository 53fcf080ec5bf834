import type { HttpBindings } from '@hono/node-server';
import type { Context } from 'hono';
import type { z } from 'zod';
import type { Account, Role } from '../../protocol/staff.ts';
import type { Hub } from '../api.ts';

/** An admin never sees a face, nor what happens in a room. */
export const supervisors = ['invigilator', 'officer'] as const;
export const organisers = ['officer', 'admin'] as const;

export type StaffContext = Context<{ Bindings: HttpBindings }>;

/** One request, by someone whom the route's rule admits. */
export interface Call {
  hub: Hub;
  account: Account;
  /** The account's name, for the audit log. */
  actor: string;
  context: StaffContext;
  param(name: string): string;
  body<Body>(schema: z.ZodType<Body>): Promise<Body>;
  query<Query>(schema: z.ZodType<Query>): Query;
  /** Runs work that checks a passphrase or the recovery key, under the limit on guesses. */
  guessing<Result>(work: () => Promise<Result>): Promise<Result>;
}

/** A route cannot be written without its rule. A `UserError` becomes a 422 with its message. */
export interface StaffRoute {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Below /api. */
  path: string;
  roles: readonly Role[];
  /** For uploads. The default suits JSON. */
  maxBodyBytes?: number;
  /** Returns a Response, a value to send as JSON, or nothing. */
  handle(call: Call): unknown;
}

export function route(
  method: StaffRoute['method'],
  path: string,
  roles: readonly Role[],
  handle: StaffRoute['handle'],
): StaffRoute {
  return { method, path, roles, handle };
}

export function fileResponse(
  bytes: Uint8Array<ArrayBuffer>,
  type: 'video/mp4' | 'application/zip' | 'image/jpeg' | 'text/html' | 'text/csv; charset=utf-8',
): Response {
  return new Response(bytes, { headers: { 'Content-Type': type } });
}
