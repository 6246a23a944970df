import { Command } from 'commander';
import { version } from '../../package.json';
import type { EngineSettings } from '../mcp/protocol';
import { type CommandName, commands } from '../queries/catalogue';
import type { Query } from '../queries/query';
import { argumentOf, collect, optionsOf } from './options';
import { type CommonOptions, EXIT, historyOf, runCommand } from './run';

const OVERVIEW = `
Examples:
  session-lens list-sessions --project . --days 2
  session-lens agent-search '"connection reset" is:error'
  session-lens token-usage --days 7 --by project --json

Exit codes: 0 answered, even with nothing found; ${EXIT.failed} history could not be read; ${EXIT.badInput} bad input.`;

/** The MCP code is loaded only when one of these runs. */
function addMcpCommands(program: Command, workerScript: URL | undefined): void {
  program
    .command('mcp')
    .description('Serve these answers to an agent over MCP, on standard input and output')
    .option('--project <value>', 'The project that listings and searches cover by default (default: this folder)')
    .addHelpText('after', '\nExamples:\n  session-lens mcp\n  session-lens mcp --project all')
    .action(async ({ project = process.cwd() }: { project?: string }) => {
      (await import('../mcp/server')).serve({ history: historyOf(program.opts<CommonOptions>()), project });
    });
  program.command('mcp-engine <settings>', { hidden: true }).action(async (settings: string) => {
    (await import('../mcp/engine')).runEngine(JSON.parse(settings) as EngineSettings, workerScript);
  });
}

export function createProgram(workerScript?: URL): Command {
  const program = new Command('session-lens')
    .description('Search and account for the history of the OpenCode coding agent. It only reads.')
    .version(version)
    .option('--json', 'Print the answer as JSON')
    .option(
      '--data-dir <folder>',
      "Read this data folder, copied home folder or file instead of OpenCode's own; repeatable",
      collect,
    )
    .option('--extra-data-dir <folder>', "Read this as well as OpenCode's own; repeatable", collect)
    .option('--cache-dir <folder>', 'Keep the indexes here')
    .configureHelp({ showGlobalOptions: true })
    .addHelpText('after', OVERVIEW)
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
  addMcpCommands(program, workerScript);
  return program;
}
