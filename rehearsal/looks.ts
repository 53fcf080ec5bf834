export type Colour = readonly [red: number, green: number, blue: number];

/** What a drawn person and their room look like. */
export interface Look {
  readonly description: string;
  readonly skin: Colour;
  readonly iris: Colour;
  readonly hair: Colour;
  readonly hairstyle: 'cropped' | 'short' | 'full' | 'long';
  readonly beard: boolean;
  readonly glasses: boolean;
  /** The width of the jaw against an average one. */
  readonly jaw: number;
  readonly shirt: Colour;
  readonly wall: Colour;
}

export const looks: readonly Look[] = [
  {
    description: 'light skin, short brown hair',
    skin: [232, 186, 160],
    iris: [78, 108, 128],
    hair: [84, 58, 40],
    hairstyle: 'short',
    beard: false,
    glasses: false,
    jaw: 1,
    shirt: [52, 84, 136],
    wall: [204, 208, 204],
  },
  {
    description: 'dark skin, full black hair',
    skin: [128, 84, 62],
    iris: [52, 32, 22],
    hair: [28, 24, 24],
    hairstyle: 'full',
    beard: false,
    glasses: false,
    jaw: 0.97,
    shirt: [196, 148, 52],
    wall: [196, 206, 214],
  },
  {
    description: 'olive skin, long black hair, glasses',
    skin: [208, 160, 124],
    iris: [66, 42, 28],
    hair: [36, 28, 28],
    hairstyle: 'long',
    beard: false,
    glasses: true,
    jaw: 0.94,
    shirt: [142, 48, 62],
    wall: [208, 208, 198],
  },
  {
    description: 'brown skin, short black hair, beard',
    skin: [172, 120, 88],
    iris: [56, 36, 24],
    hair: [32, 27, 26],
    hairstyle: 'short',
    beard: true,
    glasses: false,
    jaw: 1.03,
    shirt: [58, 112, 92],
    wall: [206, 204, 212],
  },
  {
    description: 'pale skin, long auburn hair',
    skin: [240, 200, 180],
    iris: [84, 112, 78],
    hair: [138, 72, 40],
    hairstyle: 'long',
    beard: false,
    glasses: false,
    jaw: 0.93,
    shirt: [64, 66, 84],
    wall: [188, 202, 200],
  },
  {
    description: 'very dark skin, cropped hair, glasses',
    skin: [98, 64, 50],
    iris: [42, 27, 20],
    hair: [24, 21, 21],
    hairstyle: 'cropped',
    beard: false,
    glasses: true,
    jaw: 1.04,
    shirt: [112, 146, 190],
    wall: [210, 210, 204],
  },
];
