import { Decrypter, Encrypter } from 'age-encryption';

declare const sealed: unique symbol;
/** Only `seal` makes these, so nothing that takes them can be handed a plain picture. */
export type Sealed = Uint8Array & { readonly [sealed]: true };

/** The seconds of video that belong to a flag, on the seat's clock. */
export interface ClipSpan {
  flagId: string;
  start: number;
  end: number;
}

/** Plain video that only an officer can open. */
export interface SealedClip extends ClipSpan {
  sealed: Sealed;
}

const ageMagic = Buffer.from('age-encryption.org/v1\n');

export async function seal(publicKey: string, plain: Uint8Array): Promise<Sealed> {
  const encrypter = new Encrypter();
  encrypter.addRecipient(publicKey);
  return (await encrypter.encrypt(plain)) as Sealed;
}

/** `clipKey` comes in the seat's assignment. `mp4` must never have touched a disk. */
export async function sealClip(clipKey: string, clip: ClipSpan & { mp4: Uint8Array }): Promise<SealedClip> {
  return { flagId: clip.flagId, start: clip.start, end: clip.end, sealed: await seal(clipKey, clip.mp4) };
}

/** Null when the bytes were sealed to another key, or have been changed. */
export async function unseal(privateKey: string, bytes: Uint8Array): Promise<Buffer<ArrayBuffer> | null> {
  const decrypter = new Decrypter();
  decrypter.addIdentity(privateKey);
  const plain = await decrypter.decrypt(bytes).catch(() => null);
  return plain && Buffer.from(plain);
}

/** All that can be checked without the key. It keeps a faulty seat from storing plain video. */
export function looksSealed(bytes: Uint8Array): bytes is Sealed {
  return ageMagic.equals(bytes.subarray(0, ageMagic.length));
}
