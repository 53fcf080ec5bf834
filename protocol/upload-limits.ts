/** The most that the hub takes from the console, which it holds in memory. `invigil cohort import` takes more photos. */
export const uploadBytes = { roster: 32 * 2 ** 20, photos: 256 * 2 ** 20 } as const;
