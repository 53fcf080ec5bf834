import type { ProctorInvitation } from '../../hub/api.ts';
import type { DemoSeat } from './seats.ts';
import type { StaffSignIn } from './staff.ts';

export interface SeatInUse extends DemoSeat {
  /** Null for a seat where nobody has checked in yet. */
  readonly pseudonym: string | null;
  readonly kioskLink: string;
}

const CAMERA_HINT =
  'To sit at a kiosk with your own camera, start again with:\n  npm start -- --camera   (or: invigil demo --camera)';

function shellWord(word: string): string {
  return /^[\w./:][\w./:-]*$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** What the demo prints once it is up. Each link and command has a line to itself, to click or to copy. */
export function welcome({ link, mqtt }: ProctorInvitation, staff: StaffSignIn, seats: readonly SeatInUse[]): string {
  const subscribe = [
    ...['-h', mqtt.host, '-p', `${mqtt.port}`, '--cafile', mqtt.caFile],
    ...['-u', mqtt.username, '-P', mqtt.password, '-t', mqtt.topic],
    // Frames and clips are binary, so only each message's topic and size are shown.
    ...['-F', '%t %l bytes'],
  ].map((word, place) => (place % 2 === 0 ? word : shellWord(word)));
  const labels = seats.map(({ pseudonym }) => pseudonym ?? '(nobody yet)');
  const width = Math.max(...labels.map(({ length }) => length));
  return [
    'Invigil is running. Ctrl-C stops it and removes its files.',
    `Sign in as the proctor:\n  ${link}`,
    `Sign in to the staff console as officer, invigilator or admin, with the passphrase ${staff.passphrase}\n  ${staff.url}`,
    ...seats
      .filter(({ kioskUse }) => kioskUse)
      .map(({ seat, kioskUse, kioskLink }) => `Kiosk of seat ${seat}, to ${kioskUse}:\n  ${kioskLink}`),
    ...(seats.some(({ settings }) => settings.input?.kind === 'camera') ? [] : [CAMERA_HINT]),
    `Follow the proctor's feed with any MQTT client:\n  mosquitto_sub ${subscribe.join(' ')}`,
    [
      'Who is who, which a real proctor is never told:',
      ...seats.map(
        ({ seat, name, description }, at) => `  ${labels[at].padEnd(width)}  ${name}: seat ${seat}, ${description}`,
      ),
    ].join('\n'),
  ].join('\n\n');
}

/** Adds to "Who is who", when someone checks in or is moved. */
export function arrivalLine(seats: readonly DemoSeat[], seat: string, pseudonym: string): string {
  return `  ${pseudonym}  ${seats.find((each) => each.seat === seat)?.name ?? seat}: now at seat ${seat}`;
}
