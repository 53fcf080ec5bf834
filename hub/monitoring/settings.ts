import { z } from 'zod';

const USUAL_PORT = 9464;

export const monitoringSettingsSchema = z.strictObject({
  host: z.string().min(1).default('127.0.0.1'),
  port: z.int().min(0).max(65_535).optional(),
  allow: z
    .array(
      z
        .union([z.cidrv4(), z.cidrv6()], 'Give a network, such as 10.0.0.0/24')
        .refine((network) => !network.endsWith('/0'), "Give the centre's own network, not the whole internet"),
    )
    .default([]),
});
export type MonitoringSettings = z.infer<typeof monitoringSettingsSchema>;

/** A hub that takes any free port for its seats is one of several on its machine, and takes any for this too. */
export function monitoringPort({ port }: MonitoringSettings, ports: { seats: number }): number {
  return port ?? (ports.seats === 0 ? 0 : USUAL_PORT);
}
