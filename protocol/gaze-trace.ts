import { z } from 'zod';

/** No finer than the avatar's own marker, so that a trace shows nothing that the clip does not. */
const eighths = z.int().min(-32).max(40);

export const maxTracePoints = 400;

/** Where the candidate looked during a hidden clip: seconds from its start, then eighths of a screen from its top left. */
export const gazeTraceSchema = z.array(z.tuple([z.number().min(0).max(600), eighths, eighths])).max(maxTracePoints);
export type GazeTrace = z.infer<typeof gazeTraceSchema>;
