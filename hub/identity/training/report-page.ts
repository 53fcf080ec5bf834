import { html } from 'hono/html';
import type { ClassifierResult, Count, TrainingReport, VerifierResult } from './contest.ts';
import { PEOPLE_FOR_A_HEAD } from './examples.ts';
import type { CurvePoint, Measure } from './fit.ts';

type Markup = ReturnType<typeof html>;

const PLOT = { left: 44, top: 10, width: 380, height: 150 };

const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;
const rate = ({ errors, of }: Count): Markup =>
  html`<td>${of ? html`${percent(errors / of)} <small>${errors} of ${of}</small>` : '–'}</td>`;

function chart(curve: readonly CurvePoint[], measure: keyof Measure): Markup {
  const { left, top, width, height } = PLOT;
  const highest =
    measure === 'accuracy'
      ? 1
      : Math.max(0.001, ...curve.flatMap((point) => [point.training.loss, point.heldOut.loss]));
  const y = (value: number): number => top + height * (1 - value / highest);
  const points = (set: 'training' | 'heldOut'): string =>
    curve
      .map(
        (point, at) => `${(left + (width * at) / (curve.length - 1)).toFixed(1)},${y(point[set][measure]).toFixed(1)}`,
      )
      .join(' ');
  const ticks = [0, highest / 2, highest].map(
    (value) => html`<path class="grid" d="M${left} ${y(value)}h${width}"/>
      <text x="${left - 6}" y="${y(value) + 4}" text-anchor="end">${measure === 'loss' ? Number(value.toPrecision(2)) : `${100 * value}%`}</text>`,
  );
  return html`<figure><figcaption>${measure === 'loss' ? 'Loss' : 'Accuracy'}: <b class="training">training</b> (solid) and <b class="held-out">held out</b> (dashed)</figcaption>
    <svg viewBox="0 0 430 182" role="img" aria-label="${measure} by epoch">${ticks}
      <polyline class="training" points="${points('training')}"/><polyline class="held-out" points="${points('heldOut')}"/>
      <text x="${left}" y="177">epoch 1</text><text x="${left + width}" y="177" text-anchor="end">${curve.length}</text>
    </svg></figure>`;
}

function section({ name, used, curve }: VerifierResult | ClassifierResult, body: Markup): Markup {
  return html`<section><h3>${name} ${used ? html`<mark>in use</mark>` : ''}</h3>${body}
    ${curve.length > 0 ? html`<div class="charts">${chart(curve, 'accuracy')}${chart(curve, 'loss')}</div>` : ''}</section>`;
}

function verifier(result: VerifierResult): Markup {
  const rows = result.groups.map(
    (row) =>
      html`<tr><th>${row.group}</th>${[row.impostorsMatched, row.genuineUnmatched, row.genuineMismatched].map(rate)}</tr>`,
  );
  return section(
    result,
    html`<p>Error at the best threshold: ${percent(result.error.all)}. Among the people kept from the head: ${percent(result.error.unseen)}.</p>
    <table><tr><th>Group</th><th>Impostors matched</th><th>Genuine, not matched</th><th>Genuine, called a mismatch</th></tr>${rows}</table>`,
  );
}

function classifier(result: ClassifierResult): Markup {
  const rows = result.groups.map((row) => html`<tr><th>${row.group}</th>${rate(row.misnamed)}</tr>`);
  return section(result, html`<table><tr><th>Group</th><th>Misnamed</th></tr>${rows}</table>`);
}

/** One page that opens offline. It holds counts and curves, and no face or name. */
export function reportPage({ people, photos, verifiers, classifiers }: TrainingReport): string {
  return String(html`<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Invigil: face training</title>
<style>
  body { font: 15px/1.5 system-ui, sans-serif; color: #1c2430; background: #f5f6f8; max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
  section { background: white; border: 1px solid #d9dde3; border-radius: 8px; padding: 0 1.2rem 1rem; margin: 1rem 0 }
  table { border-collapse: collapse; width: 100%; table-layout: fixed; font-variant-numeric: tabular-nums }
  th, td { text-align: left; padding: .25rem .5rem .25rem 0; border-bottom: 1px solid #e6e9ed; overflow-wrap: anywhere }
  small { color: #5a6472; margin-left: .4em }
  mark { background: #d8f0df; color: #14532d; border-radius: 1em; padding: .15em .7em; font-size: .75em }
  .charts { display: flex; flex-wrap: wrap; gap: 1rem; margin-top: 1rem }
  figure { flex: 1 1 20rem; margin: 0 }
  text { font-size: 11px; fill: #5a6472 }
  polyline { fill: none; stroke: currentColor; stroke-width: 2 }
  .grid { stroke: #e6e9ed } .training { color: #1d5fbf } .held-out { color: #b4500a; stroke-dasharray: 5 3 }
</style>
<h1>Face training</h1>
<p>${people} people: ${photos.training} photos to train on and ${photos.heldOut} held out. Every rate is on held-out photos.
A trained model is used only when it beats the one in use: a head must have a clearly lower error, be worse in no
column for any group, and have ${PEOPLE_FOR_A_HEAD} people or more to learn from. Groups are the roster's; none is inferred.</p>
<h2>Is this the claimed person?</h2>${verifiers.map(verifier)}
<h2>Who is this?</h2>${classifiers.map(classifier)}
</html>`);
}
