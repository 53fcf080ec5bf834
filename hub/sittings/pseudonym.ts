import { randomInt } from 'node:crypto';

// Weather, materials and landscape: nothing that could describe a person, and no digit to be taken for a seat.
const qualities = `alpine arctic autumn azure basalt breezy cedar clover coastal cobalt comet coral cosmic crystal dawn
  dewy eastern emerald equinox fern flint frosty glacial granite indigo inland jasper juniper lilac linden lunar maple
  marble midday misty mossy nimbus northern oaken onyx opal orbital pebble pine polar quartz rainy saffron sapphire
  slate snowy solar southern spruce starlit summer sunlit teal tidal topaz twilight western willow winter`.split(/\s+/);
const places =
  `arch atoll basin bay beacon bluff bridge brook canal canyon cape cascade cavern channel cove crater creek
  delta dune estuary falls field fjord forest garden geyser glade gorge grove harbour haven heath hill inlet island
  lagoon lake ledge marsh meadow mesa moor oasis orchard peak pier plateau pond prairie quay rapids reef ridge river
  shore spring steppe strait summit terrace trail tundra valley wharf`.split(/\s+/);

/** Draws that may clash before the name grows by a word, which happens once most names of a length are taken. */
const drawsPerLength = 20;

/** A fresh draw each time, so that neither spelling nor order follows the seats or the order of seating. */
export function drawPseudonym(isTaken: (pseudonym: string) => boolean): string {
  const pick = (words: string[]): string => words[randomInt(words.length)];
  for (let draw = 0; ; draw++) {
    const leading = Array.from({ length: 1 + Math.floor(draw / drawsPerLength) }, () => pick(qualities));
    const pseudonym = [...leading, pick(places)].join('-');
    if (!isTaken(pseudonym)) return pseudonym;
  }
}
