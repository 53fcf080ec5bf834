import { type Overview, type Role, roles } from '../../protocol/staff.ts';
import type { IconName } from '../components/icons.ts';
import { AccountsScreen } from './admin/accounts-view.ts';
import { AuditScreen } from './admin/audit-view.ts';
import { BoxesScreen } from './admin/boxes-view.ts';
import { CandidatesScreen } from './admin/candidates-view.ts';
import { RetentionScreen } from './admin/retention-view.ts';
import { CaseListScreen } from './cases/case-list-view.ts';
import { CaseScreen } from './cases/case-view.ts';
import { CallsScreen } from './check-in/calls-view.ts';
import { FacesScreen } from './faces/faces-view.ts';
import { ReadinessScreen } from './readiness/readiness-view.ts';
import { ReportsScreen } from './reports/reports-view.ts';
import { RoomScreen } from './room/room-view.ts';
import { RosterScreen } from './roster/roster-view.ts';
import { PlanScreen } from './sittings/plan-view.ts';
import { sittingTabs } from './sittings/sitting-view.ts';
import { SittingsScreen } from './sittings/sittings-view.ts';

export interface Screen {
  /** Its address begins `#name`. */
  name: string;
  title: string;
  /** Only tidies the menu: the hub's routes decide what is allowed. */
  roles: readonly Role[];
  element: CustomElementConstructor;
  /** Its own entry in the menu, or the name of the screen whose entry it lights. */
  menu: { group: 'Exam day' | 'Centre'; icon: IconName; badge?: keyof Pick<Overview, 'calls' | 'referred'> } | string;
}

const [officer, admin, organisers] = [['officer'], ['admin'], ['officer', 'admin']] as const;
const inSitting = {
  plan: PlanScreen,
  roster: RosterScreen,
  readiness: ReadinessScreen,
  room: RoomScreen,
  reports: ReportsScreen,
};
const day = (icon: IconName, badge?: 'calls' | 'referred'): Screen['menu'] => ({ group: 'Exam day', icon, badge });
const centre = (icon: IconName): Screen['menu'] => ({ group: 'Centre', icon });

/** A new screen is a `StaffView` and a line here. */
export const screens: Screen[] = [
  { name: 'sittings', title: 'Sittings', roles, element: SittingsScreen, menu: day('calendar') },
  ...sittingTabs.map((tab) => ({ ...tab, element: inSitting[tab.name], menu: 'sittings' })),
  {
    name: 'calls',
    title: 'Calls',
    roles: ['invigilator', 'officer'],
    element: CallsScreen,
    menu: day('bell', 'calls'),
  },
  { name: 'cases', title: 'Cases', roles: officer, element: CaseListScreen, menu: day('flag', 'referred') },
  { name: 'case', title: 'Case', roles: officer, element: CaseScreen, menu: 'cases' },
  { name: 'candidates', title: 'Candidates', roles: officer, element: CandidatesScreen, menu: centre('person') },
  { name: 'faces', title: 'Face database', roles: organisers, element: FacesScreen, menu: centre('face') },
  { name: 'accounts', title: 'Accounts', roles: organisers, element: AccountsScreen, menu: centre('lock') },
  { name: 'boxes', title: 'Boxes', roles: admin, element: BoxesScreen, menu: centre('screen') },
  { name: 'audit', title: 'Audit log', roles: admin, element: AuditScreen, menu: centre('list') },
  { name: 'retention', title: 'Retention', roles: admin, element: RetentionScreen, menu: centre('clock') },
];

for (const { name, element } of screens) customElements.define(`staff-${name}`, element);
