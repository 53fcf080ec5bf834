/** Every event that the audit log can hold, with what its `subject` is. */
export const auditEvents = {
  'centre-created': 'none',
  'backup-made': 'none',
  'backup-restored': 'none',
  'retention-changed': 'none',
  'signed-in': 'none',
  'sign-in-failed': 'account',
  'account-added': 'account',
  'account-disabled': 'account',
  'passphrase-reset': 'account',
  'passphrase-changed': 'account',
  'clip-key-shared': 'account',
  'clip-key-recovered': 'account',
  'box-token-issued': 'seat',
  'box-enrolled': 'seat',
  'box-renewed': 'seat',
  'box-revoked': 'seat',
  'sitting-created': 'sitting',
  'proctor-invited': 'invitation',
  'invitation-revoked': 'invitation',
  'candidate-seated': 'attempt',
  'attempt-finished': 'attempt',
  'flag-limit-reached': 'attempt',
  'flagged-by-hand': 'case',
  'verdict-given': 'case',
  'proxy-found': 'case',
  'clip-opened': 'case',
  'pack-exported': 'case',
  'case-decided': 'case',
  'case-reopened': 'case',
  'case-held': 'case',
  'case-released': 'case',
  'case-expired': 'case',
  'clip-lost': 'case',
  'candidate-exported': 'none',
  'candidate-erased': 'none',
} as const;
export type AuditEvent = keyof typeof auditEvents;

/** Actors that are not accounts, proctors' invitations or seats. */
export const theHub = 'Hub';
export const theCommandLine = 'Command line';
export const theSeat = (seat: string): string => `Seat ${seat}`;
