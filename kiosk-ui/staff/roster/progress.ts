import type { TemplateResult } from 'lit';
import type { SittingProgress } from '../../../protocol/staff-checkin.ts';
import { figures } from '../parts.ts';

export const progressFigures = ({ listed, withPhoto, admitted }: SittingProgress): TemplateResult =>
  figures(['On the roster', listed], ['With a photo on file', withPhoto], ['Admitted', admitted]);
