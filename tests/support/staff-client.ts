import type { Hub } from '../../hub/hub.ts';
import type { Role } from '../../protocol/staff.ts';

export const passphrase = 'five unrelated words go here';

/** The staff routes, as the console calls them. */
export function staffClient(hub: Pick<Hub, 'urls'>, cookie = '') {
  async function raw(method: string, path: string, body?: unknown, headers = {}) {
    const origin = hub.urls.staff;
    const request = { method, body: JSON.stringify(body), headers: { origin, cookie, ...headers } };
    const response = await fetch(origin + path, request);
    cookie = response.headers.get('set-cookie')?.split(';')[0] ?? cookie;
    return response;
  }
  async function ok(method: string, path: string, body?: unknown) {
    const response = await raw(method, `/api${path}`, body);
    if (!response.ok) throw new Error(`${response.status} ${(await response.json()).error}`);
    return response;
  }
  return {
    raw,
    ok,
    cookie: () => cookie,
    json: async (method: string, path: string, body?: unknown) => (await ok(method, path, body)).json(),
    bytes: async (method: string, path: string, body?: unknown) =>
      Buffer.from(await (await ok(method, path, body)).arrayBuffer()),
  };
}

/** A new account, signed in, with `passphrase` as its own. */
export async function newStaff(hub: Hub, role: Role, name: string = role) {
  const current = await hub.records.accounts.add('Test', { name, role });
  const client = staffClient(hub);
  await client.ok('POST', '/session', { name, passphrase: current });
  await client.ok('PUT', '/passphrase', { current, next: passphrase });
  return client;
}

/** A signed-in account with no passphrase, which spares a test the hashing. */
export function sessionAs(hub: Hub, role: Role, name: string = role, mustChange = false) {
  const { database, accounts, authority } = hub.records;
  database.prepare("INSERT INTO accounts VALUES (?, ?, '', ?, 0)").run(name, role, Number(mustChange));
  return staffClient(hub, `invigil-staff-${authority.centre}=${accounts.openSession(name)}`);
}

export async function keyHolder(hub: Hub, recoveryKey = hub.records.newRecoveryKey) {
  const officer = await newStaff(hub, 'officer');
  await officer.ok('POST', '/accounts/officer/clip-key', { recoveryKey });
  return officer;
}
