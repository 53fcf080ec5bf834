import type { Overview, Role } from '../../protocol/staff.ts';
import { AccountsScreen } from './accounts-view.ts';
import { AuditScreen, BoxesScreen, RetentionScreen } from './admin-views.ts';
import { CandidatesScreen } from './candidates-view.ts';
import { CaseListScreen, CaseScreen } from './case-views.ts';
import { CallsScreen } from './check-in/calls-view.ts';
import { CheckInScreen } from './check-in/check-in-view.ts';
import { FacesScreen } from './faces/faces-view.ts';
import { RoomScreen } from './room-view.ts';
import { RosterScreen } from './roster/roster-view.ts';

export interface Screen {
  /** Its address is `#name` or `#name/detail`. */
  name: string;
  /** In the menu. Screens that share a title share the first one's entry. */
  title: string;
  /** Only tidies the menu: the hub's routes decide what is allowed. */
  roles: Role[];
  element: CustomElementConstructor;
  /** The count in the overview that its menu entry shows. */
  badge?: keyof Pick<Overview, 'calls' | 'referred'>;
}

/** A new screen is a `StaffView` and a line here. */
export const screens: Screen[] = [
  { name: 'sittings', title: 'Sittings', roles: ['invigilator', 'officer', 'admin'], element: RoomScreen },
  { name: 'roster', title: 'Sittings', roles: ['officer', 'admin'], element: RosterScreen },
  { name: 'check-in', title: 'Check-in', roles: ['invigilator', 'officer', 'admin'], element: CheckInScreen },
  { name: 'calls', title: 'Calls', roles: ['invigilator', 'officer'], element: CallsScreen, badge: 'calls' },
  { name: 'cases', title: 'Cases', roles: ['officer'], element: CaseListScreen, badge: 'referred' },
  { name: 'case', title: 'Cases', roles: ['officer'], element: CaseScreen },
  { name: 'candidates', title: 'Candidates', roles: ['officer'], element: CandidatesScreen },
  { name: 'faces', title: 'Face database', roles: ['officer', 'admin'], element: FacesScreen },
  { name: 'accounts', title: 'Accounts', roles: ['officer', 'admin'], element: AccountsScreen },
  { name: 'boxes', title: 'Boxes', roles: ['admin'], element: BoxesScreen },
  { name: 'audit', title: 'Audit log', roles: ['admin'], element: AuditScreen },
  { name: 'retention', title: 'Retention', roles: ['admin'], element: RetentionScreen },
];

for (const { name, element } of screens) customElements.define(`staff-${name}`, element);
