import type { Guard } from './machine';
import { dottedName, type Handler, type Statement } from './syntax';

const PARENTS = new Map([
  ['FileNotFoundError', ['OSError', 'IOError']],
  ['ModuleNotFoundError', ['ImportError']],
  ['KeyError', ['LookupError']],
  ['IndexError', ['LookupError']],
  ['ZeroDivisionError', ['ArithmeticError']],
]);

export function handlerFor(handlers: Handler[], className: string): Handler | undefined {
  const names = [
    className,
    'BaseException',
    ...(className === 'SystemExit' ? [] : ['Exception']),
    ...(PARENTS.get(className) ?? []),
  ];
  return handlers.find(({ catches }) => !catches || catches.some((name) => names.includes(name)));
}

/**
 * Whether to follow the exception into a handler. An absent file is followed only where the handler finds the data
 * elsewhere: otherwise the absence is what the user needs to hear.
 */
export function catchesSurely(guards: Guard[], className: string): boolean {
  const handler = guards.map(({ handlers }) => handlerFor(handlers, className)).findLast(Boolean);
  if (!handler || className !== 'FileNotFoundError') return handler !== undefined;
  return handler.body.some((statement) => {
    if (statement.type === 'try') return true;
    return (statement.type === 'assign' || statement.type === 'return') && statement.value?.type === 'call';
  });
}

/** Whether the block plainly ends by raising or by leaving the program. */
export function endsRun(block: Statement[]): boolean {
  const last = block.at(-1);
  if (block.some(({ type }) => type !== 'expression' && type !== 'assign' && type !== 'raise')) return false;
  if (last?.type !== 'expression' || last.value.type !== 'call') return last?.type === 'raise';
  return /^(sys\.exit|exit|quit|parser\.error|st\.stop)$/.test(dottedName(last.value.callee)?.join('.') ?? '');
}
