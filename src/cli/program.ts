import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { RULE_NAMES, type RuleName } from '../protocol/rule';
import { oneOf, positiveInteger, positiveNumber, ruleList } from './arguments';
import type { HardenSettings } from './harden';
import { print } from './output';
import { plain } from './plain';
import { Root } from './root';
import { type AnalysisSettings, type CheckSettings, FORMATS } from './settings';
import { FAIL_ON, STATUS } from './status';

const VERIFY = ['warnings', 'none', 'all'] as const;

const EXIT_HELP = `
Exit status:
  0  no finding at or above --fail-on
  1  such a finding
  2  a wrong call, or a config or table that cannot be used`;

/** An option whose default is the first of its names. */
function choice(flags: string, description: string, names: readonly string[]): Option {
  return new Option(flags, description).choices(names).argParser(oneOf(names)).default(names[0], names[0]);
}

function withAnalysisOptions(command: Command): Command {
  return command
    .argument('[paths...]', 'model configs, scripts, notebooks or folders (default: the current folder)')
    .addOption(choice('--verify <what>', 'which models to retrain against the attack', VERIFY))
    .option('--select <rules>', 'run only these rules, separated by commas', ruleList)
    .option('--ignore <rules>', 'do not run these rules', ruleList)
    .option('--epsilon <size>', "the attacker's budget, in place of each model's own", positiveNumber)
    .option('--require-analysis', 'make it an error when a Python model cannot be analysed')
    .option('--root <folder>', 'read and write nothing outside this folder, links included', (path) => new Root(path));
}

/** Runs the command that the arguments name, and gives its exit status. Each command is loaded only when called. */
export async function runProgram(args: string[]): Promise<number> {
  let status: number = STATUS.passed;
  const program = new Command('robustlint')
    .description('Finds the feature or basis expansion that makes a regression sensitive to adversarial inputs.')
    .version(version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => void print(text),
      outputError: (text, write) => write(text.split('\n').map(plain).join('\n')),
    });

  withAnalysisOptions(program.command('check').description('lint models'))
    .addOption(choice('--format <name>', 'how to print the result', FORMATS))
    .addOption(choice('--fail-on <severity>', 'the mildest finding that gives exit status 1', FAIL_ON))
    .option('--hints', 'show hints too (JSON always has them)')
    .option('--baseline <file>', 'report only the findings that this file does not hold')
    .option('--update-baseline', 'first record the present findings in the baseline file')
    .option('--fix', 'apply the fixes of warnings, one at a time')
    .addOption(new Option('--watch', 'run again after each change').conflicts(['fix', 'updateBaseline']))
    .addHelpText('after', EXIT_HELP)
    .action(async (paths: string[], settings: CheckSettings) => {
      const run = settings.watch ? (await import('./watch')).watch : (await import('./check')).check;
      status = await run(paths, settings);
    });

  program
    .command('init')
    .description('write a model config for a table')
    .argument('<table>', 'a delimited text, Parquet or .xlsx file')
    .option('--target <column>', 'the column to predict')
    .option('--encoding <name>', 'of a table that is not UTF-8, such as windows-1252')
    .action(async (table: string, options: { target?: string; encoding?: string }) => {
      await (await import('./init')).init(table, options);
    });

  withAnalysisOptions(program.command('report').description('write the dashboard as one HTML file'))
    .requiredOption('--out <file>', 'the HTML file to write')
    .action(async (paths: string[], settings: AnalysisSettings & { out: string }) => {
      status = await (await import('./report')).report(paths, settings);
    });

  program
    .command('record')
    .description('run a script or notebook, and keep what each fit saw (the only command that runs your code)')
    .argument('<file>', 'a script or notebook')
    .argument('[arguments...]', "the script's own, after --")
    .option('--python <path>', "the interpreter (default: the project's environment)")
    .action(async (file: string, rest: string[], { python }: { python?: string }) => {
      status = await (await import('./record')).recordFile(file, rest, python);
    });

  program
    .command('harden')
    .description('write the model trained against the attack')
    .argument('<file>', 'a model config, script or notebook')
    .requiredOption('--out <file>', 'NAME.json, or NAME.py for a module that needs only NumPy')
    .option('--model <number>', 'which one, counted from 1, where the file has several', positiveInteger)
    .option('--epsilon <size>', "the attacker's budget, in place of the model's own", positiveNumber)
    .action(async (file: string, settings: HardenSettings) => {
      await (await import('./harden')).harden(file, settings);
    });

  program
    .command('explain')
    .description('explain a rule, or list them all')
    .argument('[rule]', 'such as basis-sensitivity', oneOf(RULE_NAMES))
    .action(async (rule: RuleName | undefined) => {
      await (await import('./explain')).explainRule(rule);
    });

  await program.parseAsync(args, { from: 'user' });
  return status;
}
