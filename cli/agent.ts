import { Command } from 'commander';
import { serviceLog } from '../protocol/log.ts';
import { configOption } from './seat-options.ts';
import { untilStopped } from './until-stopped.ts';

export const agentCommand = new Command('agent')
  .description("run one seat: watch its camera, report to the hub, and serve the candidate's kiosk page")
  .addOption(configOption())
  .addHelpText(
    'after',
    "\nStandard output gets one line, the kiosk's link, unless a file does. The log goes to standard error.",
  )
  .action(({ config }: { config?: string }) =>
    untilStopped(async (signal) => {
      (await import('../agent/lean-memory.ts')).keepHeapSmall();
      const settings = await (await import('../agent/config.ts')).readConfig(config);
      const { startAgent } = await import('../agent/agent.ts');
      const agent = await startAgent(settings, {
        signal,
        log: serviceLog({ service: 'agent', seat: settings.credentials.seat }),
      });
      // It is a secret, and a service's output goes to the journal.
      if (!settings.kioskLinkFile) console.log(agent.kioskLink);
      return agent;
    }),
  );
