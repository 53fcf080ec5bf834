import { execFile } from 'node:child_process';
import { appendFileSync, readdirSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { ROOT } from '../../provisioning/setup/paths.ts';

if (!process.env.INVIGIL_ROOM) throw new Error('Run this through tests/provisioning/run.');
export const room = process.env.INVIGIL_ROOM;
export const addresses = { technician: '10.77.0.1', hub: '10.77.0.2', seat: '10.77.0.3', relay: '10.77.0.4' };
export const stranger = '10.77.0.200';

const releases = process.env.INVIGIL_RELEASES ?? join(ROOT, 'build/release');
const bundle = join(releases, readdirSync(releases).find((file) => file.endsWith(`${process.arch}.tar.gz`)) ?? '');

const sshOptions = [
  ...['-F', '/dev/null', '-i', join(room, 'ssh-key'), '-o', 'StrictHostKeyChecking=no'],
  ...['-o', 'UserKnownHostsFile=/dev/null', '-o', 'LogLevel=ERROR', '-o', 'ControlMaster=auto'],
  ...['-o', 'ControlPersist=20m', '-o', 'ControlPath=/run/ssh-%h', '-o', 'ServerAliveInterval=5'],
];

function run(program: string, args: string[], options: object, input = '') {
  return new Promise<{ ok: boolean; stdout: string; output: string }>((done) => {
    const child = execFile(program, args, { maxBuffer: 2 ** 26, ...options }, (error, stdout, stderr) =>
      done({ ok: !error, stdout: String(stdout).trim(), output: `${stdout}${stderr}` }),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** Runs shell scripts as root on one box. */
function box(address: string) {
  const attempt = (script: string) => run('ssh', [...sshOptions, `technician@${address}`, 'sudo bash -e'], {}, script);
  return {
    succeeds: async (script: string) => (await attempt(script)).ok,
    async sh(script: string) {
      const { ok, stdout, output } = await attempt(script);
      if (!ok) throw new Error(`${address}: ${script}\n${output}`);
      return stdout;
    },
  };
}
export const [hub, seat, relay] = [addresses.hub, addresses.seat, addresses.relay].map(box);

export async function applyPlaybook(variables: object = {}, ...options: string[]) {
  const extra = JSON.stringify({ invigil_release_bundle: bundle, ...variables });
  const inventory = join(import.meta.dirname, 'inventory.yml');
  const env = { ...process.env, ANSIBLE_SSH_ARGS: sshOptions.join(' '), ANSIBLE_HOME: join(room, 'ansible') };
  // Verbose, so that a secret in any task's result would show.
  const args = ['-v', '-i', inventory, '-e', extra, ...options, 'site.yml'];
  const { ok, output } = await run('ansible-playbook', args, { cwd: join(ROOT, 'deploy/ansible'), env });
  appendFileSync(join(room, 'ansible.log'), output);
  const recap = [...output.matchAll(/^(\S+) +: ok=\d+ +changed=(\d+)/gm)];
  return {
    ok,
    output,
    changed: Object.fromEntries(recap.map(([, host, count]) => [host, Number(count)])),
    /** For a failed expectation's message. */
    story: output.replace(/^ok: .*\n/gm, '').replace(/^(changed: .{80}).*/gm, '$1'),
  };
}

/** A port that the firewall closes does not answer at all, so only waiting tells. */
export function probe(host: string, port: number, localAddress: string) {
  return new Promise<'open' | 'refused' | 'dropped'>((done) => {
    const socket = connect({ host, port, localAddress, timeout: 3000 });
    const end = (result: Parameters<typeof done>[0]) => () => done(socket.destroy() && result);
    socket.on('connect', end('open')).on('error', end('refused')).on('timeout', end('dropped'));
  });
}
