import { css, html, type TemplateResult } from 'lit';
import type { CohortSurvey, CohortView } from '../../../protocol/staff-checkin.ts';
import { call, download } from '../hub-client.ts';
import { actions, figures, heading, section, table } from '../parts.ts';
import { confirmation } from '../question.ts';
import { StaffView } from '../staff-view.ts';
import { importingPhotos, removingPhotos, training } from './face-questions.ts';
import { balanceSection, errorRates, jobSection } from './face-sections.ts';

/** The centre's own face database: what it holds, what is wrong with it, and training on it. It shows no face. */
export class FacesScreen extends StaffView<CohortView> {
  static override styles = [...StaffView.styles, css`h3 + * table { table-layout: fixed; }`];

  protected load(): Promise<CohortView> {
    return call('GET', '/cohort');
  }

  protected show({ survey, isSurveying, inUse, job, training: last }: CohortView): TemplateResult {
    const report = confirmation(
      'Training report',
      'One page that opens offline. It holds no face or name.',
      'Download',
      () => download('face-training.html', '/cohort/report'),
    );
    return html`${heading(
      'Face database',
      "The centre's own photos, which check-in matches faces with.",
      this.asking('Remove photos', removingPhotos),
      this.asking('Import photos', () => importingPhotos, 'primary'),
    )}
      <section class="card">${figures(
        ['People', survey?.people ?? '…'],
        ['Photos', survey?.photos ?? '…'],
        ['Embedder', inUse.embedder ?? 'Built in'],
        ['Trained head', inUse.head ? 'In use' : 'None'],
        ['Trained classifier', inUse.classifier ? 'In use' : 'None'],
      )}</section>
      ${job ? jobSection(job) : ''}
      ${isSurveying ? html`<p class="muted" role="status">Comparing the photos… ${survey ? 'These figures are from the last comparison.' : ''}</p>` : ''}
      ${survey ? html`<div class="pair">${this.#doubts(survey)}${balanceSection(survey)}</div>` : ''}
      ${section(
        'Training',
        [last && this.asking('Report', () => report), this.asking('Train', () => training)],
        last
          ? errorRates(last)
          : html`<p class="muted">Training fits the face check to your own students, and measures its errors for each group.</p>`,
      )}`;
  }

  #doubts({ duplicates, mixed }: CohortSurvey): TemplateResult {
    const row = (studentIds: readonly string[], finding: string): unknown[] => [
      `${studentIds.join(' and ')} ${finding}`,
      actions(...studentIds.map((id) => this.asking(`Remove ${id}`, () => removingPhotos(id), 'quiet'))),
    ];
    const rows = [
      ...duplicates.map(({ studentIds }) => row(studentIds, 'seem to be one person, or twins')),
      ...mixed.map((studentId) => row([studentId], 'has photos of more than one person')),
    ];
    const list = table(['Finding', ''], rows, 'No duplicate or mixed-up photo was found.');
    return section('To look into', [], html`<div class="scroll">${list}</div>`);
  }
}
