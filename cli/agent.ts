import { Command } from 'commander';
import { untilStopped } from './until-stopped.ts';

export const agentCommand = new Command('agent')
  .description("run one seat: watch its camera, report to the hub, and serve the candidate's kiosk page")
  .option('--config <file>', 'JSON settings (see docs/agent.md); without it, camera 0 and what "invigil enrol" saved')
  .addHelpText('after', "\nStandard output gets one line, the kiosk's link. The log goes to standard error.")
  .action(({ config }: { config?: string }) =>
    untilStopped(async (signal) => {
      const settings = await (await import('../agent/config.ts')).readConfig(config);
      const { startAgent } = await import('../agent/agent.ts');
      const agent = await startAgent(settings, { signal, log: console.error });
      console.log(agent.kioskLink);
      return agent;
    }),
  );
