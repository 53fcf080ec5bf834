/** Answers with the whole clip or, for a player that seeks, with the one range of bytes asked for. */
export function clipResponse(mp4: Uint8Array<ArrayBuffer>, range: string | undefined): Response {
  const headers = { 'Content-Type': 'video/mp4', 'Accept-Ranges': 'bytes' };
  const [, from, to] = /^bytes=(\d*)-(\d*)$/.exec(range ?? '') ?? [];
  // HTTP lets a server ignore any range that it does not understand.
  if (!from && !to) return new Response(mp4, { headers });
  const first = from ? Number(from) : Math.max(0, mp4.length - Number(to));
  const last = Math.min(from && to ? Number(to) : Infinity, mp4.length - 1);
  if (first > last) return new Response(null, { status: 416, headers: { 'Content-Range': `bytes */${mp4.length}` } });
  return new Response(mp4.subarray(first, last + 1), {
    status: 206,
    headers: { ...headers, 'Content-Range': `bytes ${first}-${last}/${mp4.length}` },
  });
}
