/**
 * Branches of one shape but different weights, run as one with their channels side by side. A small layer costs the
 * runtime more to start than to compute, so a third as many layers is much faster.
 */
import { concat, floats, integers, node, type Value } from './graph.ts';
import { intoBlocks } from './layers.ts';
import type { Weights } from './numbers.ts';

/** These treat each channel, or each group of channels, alone. */
const JOINABLE = ['Conv', 'Add', 'Relu', 'MaxPool'];

function channelsOf(whole: Value, first: number, count: number): Value {
  const bounds = [integers([first]), integers([first + count]), integers([1])];
  return node('Slice', [whole, ...bounds], whole.shape.with(1, count));
}

function stack(parts: readonly Weights[]): Weights {
  const [{ shape }] = parts;
  return floats(
    parts.flatMap(({ data }) => [...data]),
    shape.with(0, parts.length * shape[0]),
  );
}

/** Gives a function from branches to the same values, computed together. Later calls may fork from earlier ones. */
export function sideBySide(): (branches: readonly Value[]) => Value[] {
  const joined = new Map<Value, { whole: Value; first: number }>();

  function build(branches: readonly Value[]): Value {
    const [{ op = '', inputs = [], shape, attributes = {} }] = branches;
    if (branches.some((each) => each.op !== op || `${each.shape}` !== `${shape}`))
      throw new Error('These branches differ in shape, and cannot run side by side.');
    if (!JOINABLE.includes(op)) return concat(branches, 1);
    const wholeInputs = inputs.map((input, at) => {
      const parts = branches.map((branch) => branch.inputs?.[at] as Value);
      return input?.data ? stack(parts as Weights[]) : join(parts);
    });
    const groups: Value['attributes'] = op === 'Conv' ? { group: branches.length * Number(attributes.group) } : {};
    return node(op, wholeInputs, shape.with(1, branches.length * shape[1]), { ...attributes, ...groups });
  }

  function join(branches: readonly Value[]): Value {
    const each = branches[0].shape[1];
    const known = joined.get(branches[0]);
    if (known?.whole.shape[1] === branches.length * each) return known.whole;
    const whole = known ? intoBlocks(channelsOf(known.whole, known.first, branches.length * each)) : build(branches);
    for (const [at, branch] of branches.entries()) joined.set(branch, { whole, first: at * each });
    return whole;
  }

  return (branches) => branches.map(({ shape }, at) => channelsOf(join(branches), at * shape[1], shape[1]));
}
