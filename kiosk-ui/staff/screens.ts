import type { Role } from '../../protocol/staff.ts';
import { AccountsScreen } from './accounts-view.ts';
import { AuditScreen, BoxesScreen, RetentionScreen } from './admin-views.ts';
import { CandidatesScreen } from './candidates-view.ts';
import { CaseListScreen, CaseScreen } from './case-views.ts';
import { RoomScreen } from './room-view.ts';

export interface Screen {
  /** Its address is `#name` or `#name/detail`. */
  name: string;
  /** In the menu. Screens that share a title share the first one's entry. */
  title: string;
  /** Only tidies the menu: the hub's routes decide what is allowed. */
  roles: Role[];
  element: CustomElementConstructor;
}

/** A new screen is a `StaffView` and a line here. */
export const screens: Screen[] = [
  { name: 'sittings', title: 'Sittings', roles: ['invigilator', 'officer', 'admin'], element: RoomScreen },
  { name: 'cases', title: 'Cases', roles: ['officer'], element: CaseListScreen },
  { name: 'case', title: 'Cases', roles: ['officer'], element: CaseScreen },
  { name: 'candidates', title: 'Candidates', roles: ['officer'], element: CandidatesScreen },
  { name: 'accounts', title: 'Accounts', roles: ['officer', 'admin'], element: AccountsScreen },
  { name: 'boxes', title: 'Boxes', roles: ['admin'], element: BoxesScreen },
  { name: 'audit', title: 'Audit log', roles: ['admin'], element: AuditScreen },
  { name: 'retention', title: 'Retention', roles: ['admin'], element: RetentionScreen },
];

for (const { name, element } of screens) customElements.define(`staff-${name}`, element);
