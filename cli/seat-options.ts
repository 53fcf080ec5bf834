import { existsSync } from 'node:fs';
import { Option } from 'commander';

const USUAL_FILE = '/etc/invigil/seat.json';

/** With the box's own file as the default, `doctor` and `status` see the seat that the service runs. */
export function configOption(): Option {
  const option = new Option('--config <file>', `the seat's settings (docs/agent.md); ${USUAL_FILE} if it exists`);
  return option.env('INVIGIL_CONFIG').default(existsSync(USUAL_FILE) ? USUAL_FILE : undefined);
}
