import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import { UserError } from '../protocol/user-error.ts';
import { publicNameOf } from './addresses.ts';
import { feedSettingsSchema } from './feed/port.ts';
import { monitoringSettingsSchema } from './monitoring/settings.ts';

export const settingsFile = 'hub.json';

const gibibyte = 2 ** 30;
const port = (usual: number): z.ZodDefault<z.ZodInt> => z.int().min(0).max(65_535).default(usual);
const tls = z.strictObject({ cert: z.string().min(1), key: z.string().min(1) }).optional();
const hostName = z
  .string()
  .refine(
    (text) => isIP(text) > 0 || (z.hostname().safeParse(text).success && !/^[\d.]+$/.test(text)),
    'Give an IP address or a host name alone, such as hub.centre.example',
  );
const address = { host: hostName.default('127.0.0.1'), publicName: hostName.optional(), tls };

export const diskLimitsSchema = z.strictObject({
  /** About a day of a 100-seat centre's clips, which leaves time to act. */
  warnBelowBytes: z.number().default(10 * gibibyte),
  /** Kept free for flags, check-ins and verdicts: millions of them. */
  shedBelowBytes: z.number().default(gibibyte),
});
export type DiskLimits = z.infer<typeof diskLimitsSchema>;

/** The file that `invigil init` writes and `invigil hub` reads. docs/hub.md describes each key. */
export const hubSettingsSchema = z.strictObject({
  ...address,
  proctorAddress: z.strictObject(address).optional(),
  ports: z.strictObject({ seats: port(8883), staff: port(8443), feed: port(8884), proctors: port(8444) }).prefault({}),
  keyFile: z.string().optional(),
  disk: diskLimitsSchema.partial().optional(),
  feed: feedSettingsSchema.optional(),
  monitoring: monitoringSettingsSchema.prefault({}),
});
export type HubSettings = z.infer<typeof hubSettingsSchema>;

export function readSettings(directory: string): HubSettings {
  const file = join(directory, settingsFile);
  if (!existsSync(file)) {
    throw new UserError(`${directory} holds no centre. Give the hub's folder, or create one with "invigil init".`);
  }
  return readSettingsFile(file);
}

export function readSettingsFile(file: string): HubSettings {
  let json: unknown;
  try {
    json = JSON.parse(readFileSync(file, 'utf8'));
  } catch {
    // The parser's own message quotes the text, which may hold the uplink's password.
    throw new UserError(`Cannot read ${file} as JSON. Check its permissions, commas and quotes.`);
  }
  const { data, error } = hubSettingsSchema.safeParse(json);
  if (error) throw new UserError(`${file}: ${z.prettifyError(error).replace(/\s+/g, ' ')}. See docs/hub.md.`);
  for (const listener of [data, data.proctorAddress ?? data]) publicNameOf(listener);
  const conflict = findConflict(data);
  if (conflict) throw new UserError(`${file}: ${conflict}. See docs/hub.md.`);
  return data;
}

/** Values that are each in order, but not together. */
function findConflict({ host, proctorAddress, ports, feed }: HubSettings): string | undefined {
  const listeners = Object.entries(ports).flatMap(([name, port]) => {
    const forProctors = name === 'feed' || name === 'proctors';
    if (port === 0 || (forProctors && feed?.uplink)) return [];
    return [{ name, at: `${forProctors ? (proctorAddress?.host ?? host) : host} ${port}` }];
  });
  for (const [index, { name, at }] of listeners.entries()) {
    const earlier = listeners.slice(0, index).find((other) => other.at === at);
    if (earlier) return `ports.${earlier.name} and ports.${name} are the same port`;
  }
  return undefined;
}
