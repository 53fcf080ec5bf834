export const channelsFromSeat = [
  'status',
  'offline',
  'frame',
  'flag',
  'clip',
  'submission',
  'clock',
  'to-hub',
] as const;
export const channelsToSeat = ['assignment', 'receipt', 'frame-size', 'to-seat'] as const;
export type ChannelFromSeat = (typeof channelsFromSeat)[number];
export type ChannelToSeat = (typeof channelsToSeat)[number];

/** A topic on the seats' broker, inside the centre. */
export function seatTopic(seat: string, channel: ChannelFromSeat | ChannelToSeat): string {
  return `invigil/v1/seats/${seat}/${channel}`;
}

/** The root of all that a proctor of one sitting may read, on the proctors' broker. */
export function feedRoot(centre: string, sitting: string): string {
  return `invigil/v1/feed/${centre}/${sitting}`;
}
