import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { ffmpeg, H264, testCard } from './test-card.ts';

const FPS = 10;
const RTP_CLOCK = 90_000;
const START_CODE = '\0\0\x01';
const SDP = 'v=0\r\ns=card\r\nm=video 0 RTP/AVP 96\r\na=rtpmap:96 H264/90000\r\na=control:track\r\n';

/** A network camera on loopback that shows the test card at /card to whoever has the password. */
export async function startRtspCamera(credentials: string) {
  const stream = ffmpeg(...testCard({ seconds: 4 }), ...H264, '-g', '5', '-threads', '1', '-f', 'h264', '-');
  const units = stream
    .toString('latin1')
    .split(START_CODE)
    .slice(1)
    .map((unit) => Buffer.from(unit, 'latin1'));
  const sockets = new Set<Socket>();

  function play(socket: Socket) {
    let [sent, frames] = [0, 0];
    const timer = setInterval(() => {
      for (let isPicture = false; !isPicture; sent++) {
        const unit = units[sent % units.length];
        isPicture = (unit[0] & 31) <= 5;
        const header = Buffer.from([36, 0, 0, 0, 128, isPicture ? 224 : 96, ...Array(10).fill(0)]);
        header.writeUInt16BE(12 + unit.length, 2);
        header.writeUInt16BE(sent, 6);
        header.writeUInt32BE((frames * RTP_CLOCK) / FPS, 8);
        socket.write(Buffer.concat([header, unit]));
      }
      frames++;
    }, 1000 / FPS);
    socket.on('close', () => clearInterval(timer));
  }

  function answer(socket: Socket, request: string) {
    const [, method, url, sequence] = /([A-Z_]+) (\S+) RTSP\/1.0[\s\S]*?CSeq: (\d+)/.exec(request) ?? [];
    if (!method) return;
    const reply = (status: string, headers: string[] = [], body = '') =>
      socket.write([`RTSP/1.0 ${status}`, `CSeq: ${sequence}`, ...headers, '', body].join('\r\n'));
    if (!request.includes(`Basic ${btoa(credentials)}`))
      reply('401 Unauthorized', ['WWW-Authenticate: Basic realm="camera"']);
    else if (!url.includes('/card')) reply('404 Not Found');
    else if (method === 'DESCRIBE') reply('200 OK', [`Content-Length: ${SDP.length}`], SDP);
    else {
      reply('200 OK', ['Session: 1', 'Transport: RTP/AVP/TCP;unicast;interleaved=0-1']);
      if (method === 'PLAY') play(socket);
    }
  }

  const server = createServer((socket) => {
    sockets.add(socket);
    let pending = '';
    socket.on('error', () => {});
    socket.on('data', (bytes) => {
      const requests = (pending + bytes.toString('latin1')).split('\r\n\r\n');
      pending = requests.pop() ?? '';
      for (const request of requests) answer(socket, request);
    });
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    unplug() {
      for (const socket of sockets) socket.destroy();
      server.close();
    },
  };
}
