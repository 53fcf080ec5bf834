import { html, type TemplateResult } from 'lit';
import { type Role, roles } from '../../../protocol/staff.ts';
import type { SittingSummary } from '../../../protocol/staff-day.ts';
import { heading, labelled, tabs } from '../parts.ts';
import { StaffView } from '../staff-view.ts';
import { phaseLabel, timeAndPlace } from './words.ts';

type TabName = 'plan' | 'roster' | 'readiness' | 'room' | 'reports';

/** In the order of the day. */
export const sittingTabs: { name: TabName; title: string; roles: readonly Role[] }[] = [
  { name: 'plan', title: 'Plan', roles },
  { name: 'roster', title: 'Roster', roles },
  { name: 'readiness', title: 'Readiness', roles },
  { name: 'room', title: 'Room', roles: ['invigilator', 'officer'] },
  { name: 'reports', title: 'Reports', roles: ['officer'] },
];

/** One of a sitting's screens, under the heading and tabs that they share. */
export abstract class SittingView<Data extends { sitting: SittingSummary }> extends StaffView<Data> {
  protected abstract readonly tabName: TabName;
  protected abstract buttons(data: Data): unknown[];
  protected abstract content(data: Data): unknown;

  protected get path(): string {
    return `/sittings/${encodeURIComponent(this.detail)}`;
  }

  /** Longer than any one room holds. */
  protected get hasLongRoster(): boolean {
    return (this.data?.sitting.counts.listed ?? 0) > 2000;
  }

  protected get organises(): boolean {
    return this.account.role !== 'invigilator';
  }

  protected show(data: Data): TemplateResult {
    const { sitting } = data;
    const links = sittingTabs
      .filter((tab) => tab.roles.includes(this.account.role))
      .map(({ name, title }): [string, string] => [`#${name}/${sitting.id}`, title]);
    return html`<div class="stack tight">
        ${heading(html`${sitting.title} ${labelled(phaseLabel(sitting))}`, timeAndPlace(sitting), ...this.buttons(data))}
        ${tabs('Sitting', links, `#${this.tabName}/${sitting.id}`)}</div>
      ${this.content(data)}`;
  }
}
