import { z } from 'zod';

/**
 * What gaze rests on. `uncalibrated` uses the opening seconds as its baseline; `head-pose` is the fallback after
 * poor calibrations, with the eyes not judged at all.
 */
export const calibrationGradeSchema = z.enum(['good', 'fair', 'uncalibrated', 'head-pose']);
export type CalibrationGrade = z.infer<typeof calibrationGradeSchema>;
