import { once } from 'node:events';
import { createServer } from 'node:http';
import { addresses } from './boxes.ts';

const port = 8080;
export const [examHost, signOnHost, otherHost] = ['exam.test', 'sign-on.test', 'answers.test'];
export const urlOf = (host: string, path: string) => `http://${host}:${port}${path}`;

/** Tries what a candidate might, and reports once every frame has loaded or been refused. */
const examPage = `<!doctype html><title>Exam</title><h1>Exam</h1>
<iframe src="${urlOf(signOnHost, '/frame')}"></iframe>
<iframe src="${urlOf(otherHost, '/frame')}"></iframe>
<a href="/answers.zip" download>Download</a>
<script>
  onload = async () => {
    const found = localStorage.answer ?? 'nothing';
    localStorage.answer = 'an answer';
    document.cookie = 'session=candidate; max-age=3600';
    document.querySelector('a').click();
    await fetch('/report?' + new URLSearchParams({ found, size: innerWidth + 'x' + innerHeight }));
  };
</script>`;

/** One server behind all three names. What reaches it shows what the seat's browser was allowed to ask for. */
export async function serveExamSite() {
  const requests: { host: string; path: string; cookie?: string }[] = [];
  const server = createServer(({ url = '', headers: { host = '', cookie } }, response) => {
    requests.push({ host: host.split(':')[0], path: url, cookie });
    if (url === '/answers.zip') response.setHeader('Content-Type', 'application/zip').end('PK');
    else response.setHeader('Content-Type', 'text/html').end(url.startsWith('/exam') ? examPage : 'A page');
  }).listen(port, addresses.technician);
  await once(server, 'listening');
  return {
    requests,
    got: (path: string) => requests.find((request) => request.path.startsWith(path)),
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
