import { Command } from 'commander';
import { version } from '../../package.json';
import { type CommandName, commands } from '../queries/catalogue';
import type { Query } from '../queries/query';
import { argumentOf, collect, optionsOf } from './options';
import { type CommonOptions, EXIT, runCommand } from './run';

export function createProgram(workerScript?: URL): Command {
  const program = new Command('session-lens')
    .description('Search and account for the history of the OpenCode coding agent. It only reads.')
    .version(version)
    .option('--json', 'Print the answer as JSON')
    .option('--data-dir <folder>', "Read this folder or file instead of OpenCode's own; repeatable", collect)
    .option('--cache-dir <folder>', 'Keep the indexes here')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : EXIT.badInput));

  for (const [name, query] of Object.entries(commands) as unknown as [CommandName, Query][]) {
    const command = program.command(name).description(query.description);
    const argument = argumentOf(query);
    if (argument) command.addArgument(argument);
    for (const option of optionsOf(query)) command.addOption(option);
    command.addHelpText(
      'after',
      `\nExamples:\n${(query.examples ?? []).map((rest) => `  session-lens ${name} ${rest}`).join('\n')}`,
    );
    command.action(() => {
      const question = { ...command.opts(), ...(query.argument && { [query.argument]: command.args[0] }) };
      return runCommand(name, question, program.opts<CommonOptions>(), workerScript);
    });
  }
  return program;
}
