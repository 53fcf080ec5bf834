import protobuf from 'protobufjs';

/** The fields of MediaPipe's GeometryPipelineMetadata that head pose needs. */
const SCHEMA = `
  syntax = "proto2";
  message Mesh { repeated float vertices = 3; }
  message Weighted { optional uint32 point = 1; optional float weight = 2; }
  message Metadata { optional Mesh mesh = 1; repeated Weighted basis = 2; }`;

interface Metadata {
  readonly mesh: { readonly vertices: number[] };
  readonly basis: { readonly point: number; readonly weight: number }[];
}

/** x, y, z and two texture coordinates. */
const NUMBERS_PER_VERTEX = 5;

export function convertCanonicalFace(file: Uint8Array): Uint8Array {
  const type = protobuf.parse(SCHEMA).root.lookupType('Metadata');
  const { mesh, basis } = type.toObject(type.decode(file), { defaults: true }) as Metadata;
  const points: number[] = [];
  for (let at = 0; at < mesh.vertices.length; at += NUMBERS_PER_VERTEX) {
    // MediaPipe's y is up and its z is toward the camera.
    points.push(mesh.vertices[at], -mesh.vertices[at + 1], -mesh.vertices[at + 2]);
  }
  const weights = new Array<number>(points.length / 3).fill(0);
  for (const { point, weight } of basis) weights[point] = weight;
  return Buffer.from(JSON.stringify({ points, weights }));
}
