import { randomBytes, randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  type CentrePort,
  type FeedSettings,
  type FeedSitting,
  feedMigration,
  type SourceFlag,
  startProctorSide,
} from '../../hub/feed/proctor-side.ts';
import { openDatabase } from '../../protocol/database.ts';
import type { WallCandidate } from '../../protocol/feed-messages.ts';
import type { Flag } from '../../protocol/flag.ts';
import type { GazeTrace } from '../../protocol/gaze-trace.ts';
import { createAuthority, issueHubCertificate } from '../../provisioning/certificates.ts';

/** The real proctors' side on loopback, in front of a centre that is kept in memory and records what it is asked. */
export async function openFeedSide(
  options: { centre?: string; settings?: FeedSettings; pagesDirectory?: string } = {},
) {
  const { centre = randomBytes(8).toString('hex'), settings, pagesDirectory = '' } = options;
  const directory = mkdtempSync(join(tmpdir(), 'invigil-feed-'));
  const database = openDatabase(join(directory, 'hub.sqlite'), [feedMigration]);
  const authority = await createAuthority();
  const caFile = join(directory, 'ca.pem');
  writeFileSync(caFile, authority.cert);
  const identity = await issueHubCertificate(authority, ['127.0.0.1']);
  const sitting: FeedSitting = {
    id: randomUUID(),
    title: 'Statistics 101',
    hiding: 'avatar',
    paperAllowed: false,
    materials: [],
    clipsOnly: false,
  };
  const invitations = new Map<string, { password: string; sittings: string[] }>();
  const flags = new Map<string, SourceFlag>();
  const clips = new Map<string, Uint8Array>();
  const verdicts: { flag: string; verdict: string | null; invitation: string }[] = [];
  const traces = new Map<string, GazeTrace | undefined>();
  const messages: { pseudonym: string; text: string }[] = [];
  const candidates: WallCandidate[] = [];
  const log: string[] = [];

  const change = (id: string, changes: Partial<SourceFlag>) => {
    const flag = flags.get(id) as SourceFlag;
    flags.set(id, { ...flag, ...changes, revision: flag.revision + 1 });
    self.side.flags([flag]);
  };
  const raise = (pseudonym = 'granite-channel', changes: Partial<Flag> = {}, inSitting = sitting.id) => {
    const id = randomUUID();
    const reported: Flag = {
      ...{ id, group: id, kind: 'phone', start: Date.now() / 1000, end: null, priority: 'high' },
      ...{ reason: 'A phone was in view', thresholds: { minSeconds: 2 }, models: {}, ...changes },
    };
    const unreviewed = { revision: 0, clip: null, verdict: null, interrupted: false };
    flags.set(id, { id, group: reported.group, pseudonym, sitting: inSitting, reported, ...unreviewed });
    change(id, {});
    return id;
  };
  const port: CentrePort = {
    checkPassword: (invitation, password) => invitations.get(invitation)?.password === password,
    sittingsOf: (invitation) => invitations.get(invitation)?.sittings ?? [],
    watchedSittings: () => [...new Set([...invitations.values()].flatMap(({ sittings }) => sittings))],
    flagsIn: (id) => [...flags.values()].filter((flag) => flag.sitting === id),
    flag: (id, flag) => (flags.get(flag)?.sitting === id ? flags.get(flag) : undefined),
    hiddenClip: (id, flag) => port.flag(id, flag) && clips.get(flag),
    gazeTrace: (id, flag) => port.flag(id, flag) && traces.get(flag),
    tellInvigilator: (_proctor, pseudonym, text) => void messages.push({ pseudonym, text }),
    // It takes a repeat for a new verdict, so that the tests see any that the feed lets through.
    giveVerdict({ invitation }, { verdict, flags: given }) {
      for (const { id } of given) {
        verdicts.push({ flag: id, verdict, invitation });
        change(id, { verdict });
      }
      return null;
    },
    flagByHand: (_proctor, pseudonym) => candidates.some((one) => one.pseudonym === pseudonym) && !!raise(pseudonym),
  };
  const start = (ports: { feed: number; proctors: number }) =>
    startProctorSide({
      ...{ centre, port, database, directory, settings },
      listen: { host: '127.0.0.1', publicName: '127.0.0.1', ports, identity, caFile, pagesDirectory },
      onFault: (doing, error) => log.push(`${doing}: ${error}`),
    });
  const sendWall = () => running && self.side.wall(sitting, candidates);
  const pulse = setInterval(sendWall, 2000);
  let running = true;

  const self = {
    ...{ centre, sitting, port, flags, verdicts, messages, log, raise, change },
    side: await start({ feed: 0, proctors: 0 }),
    invite(inSitting = sitting.id) {
      const [invitation, password] = [`proctor-${randomBytes(6).toString('hex')}`, randomBytes(24).toString('hex')];
      invitations.set(invitation, { password, sittings: [inSitting] });
      sendWall();
      const revoke = () => void invitations.set(invitation, { password, sittings: [] });
      return { ...self.side.access({ invitation, password, sitting: inSitting }), revoke };
    },
    seat(...pseudonyms: string[]) {
      for (const pseudonym of pseudonyms)
        candidates.push({ pseudonym, state: 'monitoring', cause: null, calibration: 'good' });
      sendWall();
    },
    show(pseudonym: string, presence: Partial<WallCandidate>) {
      Object.assign(candidates.find((one) => one.pseudonym === pseudonym) as WallCandidate, presence);
      sendWall();
    },
    addClip(id: string, mp4: Uint8Array, gaze?: GazeTrace) {
      const { start } = (flags.get(id) as SourceFlag).reported;
      clips.set(id, mp4);
      traces.set(id, gaze);
      change(id, { clip: { mode: 'avatar', start: start - 2, end: start + 6 } });
    },
    async stop() {
      if (running) {
        running = false;
        await self.side.close();
      }
    },
    async restart() {
      await self.stop();
      self.side = await start(self.side.ports);
      running = true;
      sendWall();
    },
    async close() {
      clearInterval(pulse);
      await self.stop();
      database.close();
      rmSync(directory, { recursive: true });
    },
  };
  return self;
}

/** Distinct pseudonyms, as many as asked for. */
export function pseudonyms(count: number) {
  const first = 'amber basalt cedar flint granite hazel indigo juniper linen maple'.split(' ');
  const second = 'anchor bridge channel delta estuary fjord glacier harbour island jetty kestrel lagoon'.split(' ');
  return Array.from({ length: count }, (_, index) => `${first[index % 10]}-${second[Math.floor(index / 10)]}`);
}
