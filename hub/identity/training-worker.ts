import { getPriority, setPriority } from 'node:os';
import { serve } from './child.ts';
import type { TrainingReply, TrainingRequest } from './train.ts';
import { runContest } from './training/contest.ts';
import { classifyCrop } from './training/convolutional.ts';

/** Seats come first. */
const NICENESS = 5;

setPriority(Math.max(getPriority(), NICENESS));
serve<TrainingRequest, TrainingReply>((request, report) =>
  'examples' in request ? runContest(request, report) : classifyCrop(request.onnx, request.crop),
);
