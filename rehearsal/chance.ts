import { mix, smoothstep } from './curves.ts';

/** A number from 0 up to 1 that depends only on the whole numbers given, so any moment can be asked for in any order. */
export function chance(...keys: number[]): number {
  let hash = 0x2f6b4a1d;
  for (const key of keys) {
    hash = Math.imul(hash ^ key, 0x9e3779b1);
    hash = Math.imul(hash ^ (hash >>> 15), 0x85ebca77);
    hash ^= hash >>> 13;
  }
  return (hash >>> 0) / 2 ** 32;
}

/** A smooth curve within -1 to 1 that heads for a new value at each whole `step`. */
export function wander(step: number, ...keys: number[]): number {
  const whole = Math.floor(step);
  return 2 * mix(chance(...keys, whole), chance(...keys, whole + 1), smoothstep(0, 1, step - whole)) - 1;
}

/** A seeded run of choices. */
export class Dice {
  readonly #keys: number[];
  #throws = 0;

  constructor(...keys: number[]) {
    this.#keys = keys;
  }

  between(lowest: number, highest: number): number {
    return mix(lowest, highest, chance(...this.#keys, this.#throws++));
  }

  pick<T>(choices: readonly T[]): T {
    return choices[Math.floor(this.between(0, choices.length))];
  }

  side(): -1 | 1 {
    return this.pick([-1, 1] as const);
  }
}
