/** A failure that the user can mend. Its message is one line that names the cause and the remedy. */
export class UserError extends Error {
  override readonly name = 'UserError';
}
