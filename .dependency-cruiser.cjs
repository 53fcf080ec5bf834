const PARTS = ['agent', 'cli', 'hub', 'kiosk-ui', 'models', 'protocol', 'provisioning', 'rehearsal', 'tests', 'vision'];

const inside = (...folders) => `^(${folders.join('|')})/`;
const allPartsBut = (...allowed) => inside(...PARTS.filter((part) => !allowed.includes(part)));

const rule = (name, comment, from, to) => ({ name, comment, severity: 'error', from, to });

/** Type-only imports count too: a type that crosses a border brings its owner's assumptions with it. */
module.exports = {
  forbidden: [
    rule(
      'agent-not-to-hub',
      'Agent and hub run on different machines and share only protocol and vision.',
      { path: inside('agent') },
      { path: inside('hub'), reachable: true },
    ),
    rule(
      'hub-not-to-agent',
      'Agent and hub run on different machines and share only protocol and vision.',
      { path: inside('hub') },
      { path: inside('agent'), reachable: true },
    ),
    rule(
      'feed-knows-no-identity',
      'What builds the proctors’ feed must have no way, however indirect, to who a candidate is.',
      { path: inside('hub/feed') },
      { path: '^hub/(roster|identity|vault)[/.]', reachable: true },
    ),
    rule(
      'pages-use-only-protocol',
      'Pages run in a browser and know the servers only by protocol’s schemas and route types.',
      { path: inside('kiosk-ui') },
      { path: allPartsBut('kiosk-ui', 'protocol') },
    ),
    rule(
      'protocol-stands-alone',
      'Every other part depends on protocol.',
      { path: inside('protocol') },
      { path: allPartsBut('protocol') },
    ),
    rule(
      'vision-stands-below',
      'Vision and models serve the agent, the hub and the commands, and know none of them.',
      { path: inside('vision', 'models') },
      { path: allPartsBut('vision', 'models', 'protocol') },
    ),
    rule(
      'vision-has-no-network-or-store',
      'Frames go in and facts come out.',
      { path: inside('vision') },
      { path: '^(node:)?(net|tls|https?|http2|dgram)$|node_modules/(mqtt|aedes|ws|hono|better-sqlite3)/' },
    ),
    rule('product-not-to-tests', 'Tests are not shipped.', { pathNot: inside('tests') }, { path: inside('tests') }),
    rule('no-cycles', 'A cycle makes two files one.', {}, { circular: true }),
  ],
  options: {
    // TypeScript 7 has no JavaScript API to parse with.
    parser: 'swc',
    doNotFollow: { path: 'node_modules' },
  },
};
