// The one description of every config key. Validation, the JSON Schemas, completion and hover all come from it.
import * as z from 'zod/mini';
import { FAMILIES, FAMILY_NAMES, LINK_NAMES, type ParameterKey } from '../protocol/family';
import { formatCount } from '../protocol/format';
import { RULE_NAMES, type RuleName, SEVERITIES } from '../protocol/rule';
import { TERM_LIMIT } from '../spec/spec';

export interface About {
  /** For a key: what it means. */
  description?: string;
  /** For a value: what it must be, where its type alone does not say. */
  expected?: string;
  /** For text: what it names. */
  names?: 'column' | 'file';
}

export const ABOUT = z.registry<About>();

function about<Schema extends z.ZodMiniType>(schema: Schema, more: About): Schema {
  const copy = z.clone(schema);
  ABOUT.add(copy as z.ZodMiniType, { ...ABOUT.get(schema as z.ZodMiniType), ...more });
  return copy;
}

const required = <Schema extends z.ZodMiniType>(schema: Schema, description: string) => about(schema, { description });

function optional<Schema extends z.ZodMiniType>(schema: Schema, description: string): z.ZodMiniOptional<Schema> {
  const key = z.optional(schema);
  ABOUT.add(key as z.ZodMiniType, { description });
  return key;
}

const whole = (least: number) => about(z.int().check(z.gte(least)), { expected: `a whole number of ${least} or more` });
const positive = about(z.number().check(z.gt(0)), { expected: 'a number above 0' });
const nonNegative = about(z.number().check(z.gte(0)), { expected: 'a number of 0 or more' });
const order = about(z.union([z.number().check(z.gte(1)), z.literal('inf')]), {
  expected: 'a number of 1 or more, or inf',
});
const flag = z.boolean();
const label = about(z.string().check(z.minLength(1)), { expected: 'a name' });
const column = about(label, { expected: 'a column name', names: 'column' });
const file = about(label, { expected: 'a path', names: 'file' });
const unit = about(z.string().check(z.regex(/^\s*[^\d\s.,+-]/)), { expected: 'a sign, such as "$" or kg' });
const columns = about(z.array(column).check(z.minLength(1)), { expected: 'a list of column names, such as [a, b]' });

const version = required(z.literal(1), 'Marks this file as a robustlint config, and gives the version of its format.');
const $schema = optional(z.string(), 'A JSON Schema for editors. robustlint does not read it.');

const columnSettings = optional(
  z.map(
    column,
    z.strictObject({
      type: optional(z.enum(['numeric', 'categorical']), 'By default, numeric if the column holds numbers.'),
      mutable: optional(flag, 'Whether an attacker can change it. By default, if it is numeric with over two values.'),
      scale: optional(positive, 'One unit of attack, in the units of this column. It overrides `attack.scale`.'),
    }),
  ),
  'Settings for single columns, by name.',
);

const dataKeys = {
  path: required(file, 'The training table, relative to this file: delimited text, gzipped or not, Parquet or .xlsx.'),
  test: optional(file, 'A table to evaluate on. Without one, each training row is left out in turn.'),
  target: required(column, 'The column to predict.'),
  weight: optional(column, 'A column of row weights. Rows of weight 0 are left out.'),
  offset: optional(column, 'A column that is added to the linear predictor, as it stands.'),
  exposure: optional(
    column,
    'A column of time or amount at risk, above 0. Its logarithm is added to the linear predictor.',
  ),
  count: optional(column, 'A column of whole numbers: how many identical rows each row stands for.'),
  trials: optional(
    column,
    'For logistic: a column of how many rows each row stands for, of which `target` are positive.',
  ),
  positive: optional(label, 'For logistic: the class that counts as 1. By default, the last in sorted order.'),
  columns: columnSettings,
  missing: optional(z.enum(['drop', 'error']), 'What a row with a missing value leads to. Default: drop.'),
  missingValues: optional(
    about(z.array(z.union([z.number(), z.string()])), { expected: 'a list, such as [-200, unknown]' }),
    'More spellings of a missing value, beside an empty cell, NA, N/A, NaN, null, #N/A and ?.',
  ),
  delimiter: optional(
    about(z.union([z.enum(['whitespace', 'tab', '\\t']), z.string().check(z.regex(/^[^\r\n"]$/))]), {
      expected: 'one character, tab or whitespace',
    }),
    'What parts the cells: one character, tab, or whitespace for runs of blanks. Found from the file by default.',
  ),
  decimal: optional(
    about(z.enum(['.', ',']), { expected: '"." or ","' }),
    'The decimal mark. Found from the file by default.',
  ),
  thousands: optional(
    about(z.string().check(z.regex(/^[^\d\r\n+eE-]$/)), { expected: 'one character, such as ","' }),
    'The separator to pass over between thousands, as in 3,009.66.',
  ),
  units: optional(
    about(z.union([unit, z.array(unit)]), { expected: 'a sign or a list of them, such as ["$", "%"]' }),
    'Signs to pass over before or after a number. They leave its value as it is, so 11.5% is 11.5.',
  ),
  encoding: optional(label, 'The encoding of the table, such as windows-1252 or utf-16le. Default: utf-8.'),
  header: optional(
    about(z.union([flag, z.array(label).check(z.minLength(1))]), { expected: 'true, false or a list of names' }),
    'For a table without a header: a list of names, or false to call the columns 1, 2, …',
  ),
  sheet: optional(label, 'The sheet of an .xlsx workbook. By default, the first that holds the columns.'),
  skipRows: optional(whole(0), 'How many lines to skip at the top of the table.'),
};

const familyParameters = Object.fromEntries(
  FAMILY_NAMES.flatMap((family) => {
    const { parameter } = FAMILIES[family];
    if (!parameter) return [];
    const { key, meaning, above, below } = parameter;
    const value = Number.isFinite(below)
      ? about(z.number().check(z.gt(above), z.lt(below)), { expected: `a number above ${above} and below ${below}` })
      : about(z.number().check(z.gt(above)), { expected: `a number above ${above}` });
    return [[key, optional(value, `For ${family}, required: ${meaning}.`)]];
  }),
) as Record<ParameterKey, z.ZodMiniOptional<z.ZodMiniNumber<number>>>;

const model = z.strictObject({
  family: optional(z.enum(FAMILY_NAMES), 'The kind of model, which sets its loss. Default: linear.'),
  ridge: optional(
    nonNegative,
    'The L2 penalty: ridge/2 × the squared coefficients, added to the mean loss. Default: 0.',
  ),
  lasso: optional(
    nonNegative,
    'The L1 penalty: lasso × the absolute coefficients, added to the mean loss. Default: 0.',
  ),
  link: optional(
    z.enum(LINK_NAMES),
    'From the mean to the linear predictor. Logistic has logit, the default, and probit.',
  ),
  intercept: optional(flag, 'Whether the model has an intercept, which is never penalised. Default: true.'),
  standardize: optional(flag, 'Whether numeric columns are centred and divided by their sd. Default: true.'),
  ...familyParameters,
  kernel: optional(z.enum(['rbf', 'polynomial', 'ntk']), 'For the kernel family: the kernel. Default: rbf.'),
  gamma: optional(positive, 'For the rbf and polynomial kernels: their scale. Default: 1 over the number of terms.'),
  degree: optional(whole(1), 'For the polynomial kernel: its degree. Default: 3.'),
  coef0: optional(nonNegative, 'For the polynomial kernel: its constant. Default: 1.'),
  centers: optional(
    z.enum(['fixed', 'moving']),
    'For kernels: whether attacking a row also moves its centre. Default: fixed, but moving for ntk.',
  ),
  penalty: optional(
    z.enum(['rkhs', 'coefficients']),
    'For kernels: what the ridge shrinks. Default: rkhs, but coefficients with moving centres.',
  ),
  landmarks: optional(
    about(whole(1).check(z.lte(TERM_LIMIT)), { expected: `a whole number from 1 to ${formatCount(TERM_LIMIT)}` }),
    'For kernels on more than 2,000 rows: how many centres to use. Default: 500, or more if those leave an error.',
  ),
});

const feature = z.union([
  column,
  z.strictObject({
    name: required(label, 'What findings call this group.'),
    columns: required(columns, 'The columns that are judged, and removed, as one.'),
  }),
]);

const basisType = <Type extends string>(type: Type, description: string) => required(z.literal(type), description);
const expanded = optional(columns, 'The feature columns to expand. Default: all numeric ones.');
const basisEntry = z.discriminatedUnion('type', [
  z.strictObject({
    type: basisType('polynomial', 'polynomial adds the products of 2 up to `degree` columns.'),
    degree: optional(whole(1), 'The highest degree of a product. Default: 2.'),
    columns: expanded,
    interactionOnly: optional(flag, 'Multiply distinct columns only, so that there are no powers. Default: false.'),
  }),
  z.strictObject({
    type: basisType('interaction', 'interaction adds the one product of its columns.'),
    columns: required(
      about(z.array(column).check(z.minLength(2)), { expected: 'a list of two or more column names' }),
      'The feature columns to multiply. A categorical one takes part with each of its 0/1 terms.',
    ),
  }),
  z.strictObject({
    type: basisType('spline', 'spline puts B-splines in the place of each column.'),
    columns: expanded,
    knots: optional(whole(2), 'How many evenly spaced knots span the range of the column. Default: 5.'),
    degree: optional(whole(1), 'The degree of the pieces. Default: 3.'),
  }),
  z.strictObject({ type: basisType('log', 'log puts its logarithm in the place of each column.'), columns: expanded }),
  z.strictObject({
    type: basisType('bins', 'bins puts a 0/1 term for each interval above an edge in the place of each column.'),
    columns: required(columns, 'The feature columns to cut. The attack leaves them alone, and only gaming moves them.'),
    edges: required(
      about(z.array(z.number()).check(z.minLength(1)), { expected: 'a list of rising numbers, such as [70, 100]' }),
      'Where the intervals meet, in the units of the column. An edge belongs to the interval below it.',
    ),
  }),
]);

const attack = optional(
  z.strictObject({
    norm: optional(order, 'The p of the norm that bounds the change of a row. Default: 2.'),
    epsilon: optional(positive, 'The size of the attack. Default: 0.05, which is 5% of a typical row.'),
    budget: optional(
      z.enum(['relative', 'absolute']),
      'Whether epsilon is a share of the mean size of a row, or a distance. Default: relative.',
    ),
    scale: optional(
      z.enum(['standard', 'raw']),
      'Whether changes are measured in standard deviations or in the units of each column. Default: standard.',
    ),
    wasserstein: optional(
      order,
      'How freely the budget moves between rows: from 1, all on one row, to inf, the same for each. Default: inf.',
    ),
  }),
  'How far an attacker may change the mutable columns.',
);

const allowance = about(z.union([z.number().check(z.gte(0)), z.string().check(z.regex(/^(\d+\.?\d*|\.\d+) ?%$/))]), {
  expected: 'a number of 0 or more, or a percentage such as "20%"',
});
const claim = z.strictObject({
  up: optional(
    allowance,
    'How far above its value it may be claimed: in its units, or in percent of the value. Default: 0.',
  ),
  down: optional(allowance, 'How far below its value it may be claimed. Default: 0.'),
  min: optional(z.number(), 'No claim goes below this, though a true value may.'),
  max: optional(z.number(), 'No claim goes above this, though a true value may.'),
  to: optional(
    about(z.array(label).check(z.minLength(1)), { expected: 'a list of levels or values, such as [owner]' }),
    'The levels or values that may be claimed, in place of an interval.',
  ),
});
const gamingKeys = z.strictObject({
  wants: required(z.enum(['higher', 'lower']), 'Which way people want the prediction to go.'),
  threshold: optional(z.number(), 'The prediction at which a no turns into a yes. Leave it out for a price.'),
  columns: required(z.map(column, claim), 'What may be claimed for each column that can be misreported, by name.'),
});
const gaming = optional(gamingKeys, 'Who could get a yes, or a better price, by misreporting what.');

const level = z.enum(['off', ...SEVERITIES]);
const severity = optional(level, 'The highest severity of this rule, or off.');
const max = optional(positive, 'The largest share of the held-out loss that sensitivity may reach, such as 0.05.');
const plainRule = optional(
  z.union([level, z.strictObject({ severity })]),
  'The highest severity of this rule, or off.',
);
const budgetRule = optional(
  z.union([level, z.strictObject({ severity, max })]),
  'A gate for CI, such as { severity: error, max: 0.05 }.',
);
const gameableRule = optional(
  z.union([
    level,
    z.strictObject({
      severity,
      max: optional(nonNegative, 'The largest share gamed that is no warning. Default: 0.1.'),
    }),
  ]),
  'The highest severity of this rule, or off, or such as { severity: error, max: 0.05 }.',
);
const RULES_WITH_OPTIONS: Partial<Record<RuleName, typeof budgetRule>> = {
  'sensitivity-budget': budgetRule,
  gameable: gameableRule,
};
const rules = optional(
  z.strictObject(Object.fromEntries(RULE_NAMES.map((name) => [name, RULES_WITH_OPTIONS[name] ?? plainRule]))),
  'Severities and options, by rule.',
);

export const dataSchema = z.strictObject({ $schema, robustlint: version, ...dataKeys });
/** With the keys that a `$ref` to a whole data config brings along. */
const inlineData = z.strictObject({ ...dataKeys, $schema, robustlint: z.optional(version) });

/** The data keys that say how to read the table. Others are passed over, valid or not. */
export const tableSchema = z.object(
  z.pick(dataSchema, {
    path: true,
    delimiter: true,
    decimal: true,
    thousands: true,
    units: true,
    encoding: true,
    header: true,
    sheet: true,
    skipRows: true,
    missingValues: true,
  }).shape,
);

export const modelSchema = z.strictObject({
  $schema,
  robustlint: version,
  data: required(z.union([file, inlineData]), 'The table and its target: the path of a data config, or its keys.'),
  model: optional(model, 'What is fitted. Default: least squares with an intercept.'),
  features: required(
    about(z.array(feature).check(z.minLength(1)), { expected: 'a list of column names, such as [a, b]' }),
    'The columns that the model uses. { name, columns } judges several as one.',
  ),
  basis: optional(
    about(z.array(basisEntry), { expected: 'a list, such as [{ type: polynomial, degree: 2 }]' }),
    'Expansions of the features into more terms.',
  ),
  attack,
  gaming,
  smoothing: optional(
    z.strictObject({
      sigma: required(nonNegative, 'The sd of the noise, in units of attack.'),
      draws: optional(whole(1), 'How many noisy copies of each row are made. Default: 8.'),
    }),
    'Train on copies of the rows with Gaussian noise on the mutable columns.',
  ),
  rules,
});

export const projectSchema = z.strictObject({
  attack,
  gaming,
  rules,
  columns: columnSettings,
  exclude: optional(
    about(z.array(label), { expected: 'a list of globs' }),
    'Globs, relative to this file, of what a scan passes over.',
  ),
});

/** The whole of a pyproject.toml, as far as completion knows it. */
export const pyprojectSchema = z.object({ tool: z.object({ robustlint: projectSchema }) });

export type ModelKeys = z.infer<typeof modelSchema>;
export type DataKeys = z.infer<typeof inlineData>;
export type TableKeys = z.infer<typeof tableSchema>;
export type ProjectKeys = z.infer<typeof projectSchema>;
export type GamingKeys = z.infer<typeof gamingKeys>;
export type ClaimKeys = z.infer<typeof claim>;
export type BasisKeys = z.infer<typeof basisEntry>;
export type ColumnSettings = NonNullable<DataKeys['columns']> extends Map<string, infer Settings> ? Settings : never;
