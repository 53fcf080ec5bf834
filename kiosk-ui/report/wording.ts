import type { FlagKind } from '../../protocol/flag.ts';

/** 1:05.3, or 1:01:05.3 from an hour on. */
export function clock(seconds: number, decimals: 0 | 1 = 1): string {
  const rounded = Number(seconds.toFixed(decimals));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const rest = (rounded % 60).toFixed(decimals).padStart(decimals ? 4 : 2, '0');
  return hours > 0 ? `${hours}:${`${minutes}`.padStart(2, '0')}:${rest}` : `${minutes}:${rest}`;
}

export function kindInWords(kind: FlagKind): string {
  return kind[0].toUpperCase() + kind.slice(1).replaceAll('-', ' ');
}
