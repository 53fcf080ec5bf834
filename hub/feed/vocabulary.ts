/**
 * The only words from a seat that reach proctors. A seat's text could carry an error message with a host name or a
 * path in it, so there is no digit and no name here. A new reason or threshold may need its words added.
 */
const words = new Set(
  `a above across after again an and another area around aside at away back be behind below bent beside beyond bits
  blocked book bottom boundary briefly but by calibrated calibration camera candidate centre changed close closed cm
  count covered dark degrees desk dhash did distance down edge empty eyes face far fault few for found frame frames
  from frozen gap gaze glance glanced glances had hand hands hash head held hidden in is it its kept keyboard lap
  leaned leaning left level limit line long look looked looking looks lowered margin max middle min monitored more
  moved movement much near neutral no nobody normal not notes of off often on or out outside over past person phone
  picture pitch pose position raised ratio repeatedly right roll score screen screens seat second seconds seen sends
  several share shown shut side sideways size someone stayed still stopped than that the their them they threshold
  time times to too top toward turn turned unplugged up usual view visible was were while window with yaw`.split(/\s+/),
);

/** For a sentence or a camelCase name. */
export function isInVocabulary(text: string): boolean {
  const spaced = text.replace(/([a-z])([A-Z])/g, '$1 $2');
  return (
    /^[A-Za-z][A-Za-z ,:;.]*$/.test(text) &&
    spaced.split(/[ ,:;.]+/).every((word) => !word || words.has(word.toLowerCase()))
  );
}
