import { html, type TemplateResult } from 'lit';
import type { CohortJob, CohortSurvey, GroupErrors, TrainingSummary } from '../../../protocol/staff-checkin.ts';
import { count, notice, section, table, tag, when } from '../parts.ts';

const percent = new Intl.NumberFormat('en-GB', { style: 'percent', maximumFractionDigits: 2 });

export function jobSection({ kind, running, failed, progress, rejected, rejectedCount }: CohortJob): TemplateResult {
  const state = running ? tag('Running', 'accent') : failed ? tag('Stopped', 'danger') : tag('Finished', 'good');
  const rejections = html`<div class="scroll" tabindex="0" role="region" aria-label="Rejected photos">
      ${table(
        ['Rejected photo', 'Why'],
        rejected.map(({ file, why }) => [file, `It ${why}`]),
        '',
      )}</div>
    ${rejectedCount > rejected.length ? html`<p class="muted">These are the first ${rejected.length} of ${rejectedCount}.</p>` : ''}`;
  return section(
    html`${kind === 'import' ? 'Import' : 'Training run'} ${state}`,
    [running && html`<progress aria-label="Working"></progress>`],
    failed ? notice(progress) : html`<p role="status">${progress}</p>`,
    rejected.length > 0 ? rejections : '',
  );
}

export function balanceSection({ groups }: CohortSurvey): TemplateResult {
  const rows = groups.map(({ group, people, photos, share }) => [
    group,
    people,
    photos,
    html`<progress value=${share} aria-hidden="true"></progress> ${Math.round(100 * share)}%`,
  ]);
  const whenEmpty = 'No roster gives groups for the people on file, and none is ever inferred.';
  return section('Balance of groups', [], table(['Group', 'People', 'Photos', 'Share'], rows, whenEmpty));
}

const rate = ({ errors, of }: GroupErrors['impostorsMatched']): unknown =>
  of === 0 ? '–' : html`${percent.format(errors / of)} <span class="muted">(${errors} of ${of})</span>`;

export function errorRates({ trainedMs, people, verifiers }: TrainingSummary): TemplateResult {
  return html`<p class="muted">Trained ${when(trainedMs)} on ${count(people, 'person', 'people')}. Every rate is on held-out
      photos. The report adds the curves and the classifiers.</p>
    ${verifiers.map(
      ({ name, used, groups }) => html`<h3>${name} ${used ? tag('Chosen', 'good') : ''}</h3>
        ${table(
          ['Group', 'Impostors matched', 'Genuine, not matched', 'Genuine, called a mismatch'],
          groups.map((row) => [
            row.group,
            ...[row.impostorsMatched, row.genuineUnmatched, row.genuineMismatched].map(rate),
          ]),
          '',
        )}`,
    )}`;
}
