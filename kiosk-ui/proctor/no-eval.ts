import { config } from 'zod';

// Zod tries `new Function` as the protocol's schemas load, which the content security policy reports as an attack.
config({ jitless: true });
