import type { Language } from '../../../protocol/kiosk.ts';
import { en, type Words } from './en.ts';
import { fr } from './fr.ts';

export const wordsIn: Record<Language, Words> = { en, fr };
