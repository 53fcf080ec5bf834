import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { z } from 'zod';
import { PROVIDER_REQUESTS } from '../models/runtime/providers.ts';
import { languageSchema } from '../protocol/kiosk.ts';
import { type SeatCredentials, seatCredentialsSchema } from '../protocol/seat-messages.ts';
import { UserError } from '../protocol/user-error.ts';
import { looks } from '../rehearsal/looks.ts';
import { type PartName, parts } from '../rehearsal/parts.ts';
import { fileProblem, quoted } from './capture/file-problem.ts';

/** From a 10-inch laptop's short side to a 50-inch monitor's long one. Millimetres given by mistake fall outside. */
export const SCREEN_SIDE_CM = { least: 11, most: 125 } as const;

/** Where `invigil enrol` saves unless it is told otherwise. */
const ENROLLED_CREDENTIALS = '/var/lib/invigil/seat/credentials.json';

const text = z.string().min(1);
const sideCm = z.number().min(SCREEN_SIDE_CM.least).max(SCREEN_SIDE_CM.most);
const look = z
  .int()
  .min(0)
  .max(looks.length - 1);

const inputSchema = z.discriminatedUnion('kind', [
  z.strictObject({ kind: z.literal('camera'), device: text.default('0') }),
  z.strictObject({ kind: z.literal('rtsp'), url: z.url({ protocol: /^rtsps?$/ }) }),
  z.strictObject({ kind: z.literal(['video', 'folder']), path: text }),
  z.strictObject({
    kind: z.literal('rehearsal'),
    part: z.enum(Object.keys(parts) as PartName[]),
    look: look.default(0),
    followsDots: z.boolean().default(true),
    followsCues: z.boolean().default(true),
    card: z.strictObject({ studentId: text, name: z.string() }).optional(),
    standIn: z.strictObject({ look, afterSeconds: z.number().min(0) }).optional(),
  }),
]);
/** `identity` is a camera's, as it was when the agent started. */
export type Input = z.infer<typeof inputSchema> & { identity?: string };

export const configSchema = z.strictObject({
  credentials: text.default(ENROLLED_CREDENTIALS),
  directory: text.optional(),
  runDirectory: text.optional(),
  provider: z.enum(PROVIDER_REQUESTS).optional(),
  input: inputSchema.default({ kind: 'camera', device: '0' }),
  // The hub takes a seat with no frame for 5 s to be unmonitored.
  liveFps: z.number().min(0.5).max(5).default(2),
  screen: z.strictObject({ widthCm: sideCm, heightCm: sideCm }).optional(),
  language: languageSchema.default('en'),
  kioskLinkFile: text.optional(),
  kioskPort: z.int().min(0).max(65_535).default(0),
});

/** The config file as it is written. */
export type AgentConfigFile = z.input<typeof configSchema>;
export type SeatSettings = Omit<z.infer<typeof configSchema>, 'credentials'> & {
  directory: string;
  credentialsFile: string;
};
export type AgentConfig = SeatSettings & { credentials: SeatCredentials };

/** Paths in the file are taken from the file's own folder. With no file, every setting has its default. */
export async function readSeatSettings(path?: string): Promise<SeatSettings> {
  const { credentials, input, ...rest } = path ? await readChecked(path, configSchema) : configSchema.parse({});
  const beside = (name: string): string => resolve(dirname(path ?? '.'), name);
  const credentialsFile = beside(credentials);
  const directory = beside(rest.directory ?? dirname(credentialsFile));
  return {
    ...rest,
    ...(rest.kioskLinkFile && { kioskLinkFile: beside(rest.kioskLinkFile) }),
    input: 'path' in input ? { ...input, path: beside(input.path) } : input,
    directory,
    ...(rest.runDirectory && { runDirectory: beside(rest.runDirectory) }),
    credentialsFile,
  };
}

export function runFolderOf({ runDirectory, directory }: SeatSettings): string {
  return runDirectory ?? directory;
}

export async function readCredentials({ credentialsFile }: SeatSettings): Promise<SeatCredentials> {
  if (existsSync(credentialsFile)) return readChecked(credentialsFile, seatCredentialsSchema);
  throw new UserError(`${quoted(credentialsFile)} does not exist. Run "invigil enrol", or name its file in a config.`);
}

export async function readConfig(path?: string): Promise<AgentConfig> {
  const settings = await readSeatSettings(path);
  return { ...settings, credentials: await readCredentials(settings) };
}

async function readChecked<Value>(path: string, schema: z.ZodType<Value>): Promise<Value> {
  const json = await readFile(path, 'utf8').catch(fileProblem(path));
  let parsed: unknown;
  try {
    parsed = JSON.parse(json.replace(/^\uFEFF/, ''));
  } catch {
    // The parser's own message quotes the text, which may be a key or a camera's password.
    throw new UserError(`${quoted(path)} is not valid JSON. Check its commas, quotes and brackets.`);
  }
  const { data, error } = schema.safeParse(parsed, { reportInput: true });
  if (error) throw new UserError(`${quoted(path)}: ${error.issues.map(describe).join('; ')}. See docs/agent.md.`);
  return data;
}

function describe(issue: z.core.$ZodIssue): string {
  const name = (...path: PropertyKey[]): string => quoted([...issue.path, ...path].join('.'));
  if (issue.code === 'unrecognized_keys') return `unknown key ${issue.keys.map((key) => name(key)).join(', ')}`;
  if (issue.path.length === 0) return 'it must hold one JSON object';
  return issue.input === undefined ? `${name()} is missing` : `${name()} is wrong (${issue.message})`;
}
