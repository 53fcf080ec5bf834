import { once } from 'node:events';
import { connect } from 'node:tls';
import type { AgentStanding } from '../../agent/run-files.ts';
import type { SeatCredentials } from '../../protocol/seat-messages.ts';
import { type Check, fail, ok, warn } from './check.ts';
import { SET_CLOCK } from './machine.ts';

const PATIENCE_MS = 8000;
export const ENROL_AGAIN = 'Run the playbook again, or pass "invigil token SEAT" from the hub to "invigil enrol" here.';

const REMEDIES: readonly [RegExp, string][] = [
  [/ENOTFOUND|EAI_AGAIN/, "Add the hub's name to DNS or /etc/hosts."],
  [/ECONNREFUSED/, 'Start the hub: "systemctl start invigil-hub" there.'],
  [/CERT_NOT_YET_VALID|CERT_HAS_EXPIRED/, `One of the two clocks is wrong. ${SET_CLOCK}`],
  [/CERT|SIGNATURE|ISSUER/, `It is not the hub that this box enrolled with. ${ENROL_AGAIN}`],
];

/** Stops after the TLS handshake, since signing in would cut off the running agent. */
async function shakeHands({ url, ca, cert, key }: SeatCredentials): Promise<void> {
  const { hostname, port } = new URL(url);
  const socket = connect({ host: hostname.replace(/^\[|\]$/g, ''), port: Number(port), ca, cert, key });
  try {
    await once(socket, 'secureConnect', { signal: AbortSignal.timeout(PATIENCE_MS) });
  } finally {
    socket.on('error', () => {}).destroy();
  }
}

export async function checkWayToHub(credentials: SeatCredentials, agent: AgentStanding | undefined): Promise<Check> {
  const { url } = credentials;
  try {
    await shakeHands(credentials);
  } catch (error) {
    const code = String((error as NodeJS.ErrnoException).code).replace('ABORT_ERR', 'no answer');
    const [, fix] = REMEDIES.find(([codes]) => codes.test(code)) ?? [];
    return fail(
      'hub',
      `${url} cannot be reached (${code}).`,
      fix ?? "Check the cable, the switch and the hub's firewall.",
    );
  }
  if (agent?.connected) return ok('hub', `The agent is connected to ${url}.`);
  if (agent?.running)
    return fail('hub', `${url} answers, but does not admit this box. It may be revoked.`, ENROL_AGAIN);
  return warn('hub', `${url} answers, but the agent is not running.`, 'Run "systemctl start invigil-seat".');
}
