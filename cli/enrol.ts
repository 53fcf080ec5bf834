import { Command } from 'commander';
import { readSecret } from './hub-options.ts';

export const enrolCommand = new Command('enrol')
  .description("make this box's key, and trade a token from the staff console for its certificate")
  .argument('[token]', 'the box token; read from standard input if left out')
  .option('--out <file>', "the file for the agent's credentials setting", '/var/lib/invigil/seat/credentials.json')
  .action(async (token: string | undefined, { out }: { out: string }) => {
    const { enrol } = await import('../provisioning/enrolment.ts');
    const { seat } = await enrol(token ?? (await readSecret('Box token')), out);
    console.log(`Enrolled as seat ${seat}. The credentials are in ${out}.`);
  });
