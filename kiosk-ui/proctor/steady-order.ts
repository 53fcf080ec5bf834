/**
 * The order in which to show a list that someone is working in. With `held`, what is on show stays in its order and
 * newcomers go last. Either way each pinned key keeps its very place, and the rest flow around it.
 */
export function steadyOrder(wanted: string[], shown: string[], pinned: string[], held: boolean): string[] {
  const present = new Set(wanted);
  const flow = held ? [...new Set([...shown.filter((key) => present.has(key)), ...wanted])] : wanted;
  const pins = shown.filter((key) => pinned.includes(key) && present.has(key));
  const order = flow.filter((key) => !pins.includes(key));
  for (const key of pins) order.splice(shown.indexOf(key), 0, key);
  return order;
}
