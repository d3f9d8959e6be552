import { classKey, type Objective, Unsupported } from '../fit/fit';
import { PyDict } from '../values/containers';
import { asNumber, asScalar } from '../values/convert';
import type { Call, Entry, Library } from '../values/entry';
import { refuse } from '../values/value';
import { tuneElasticNet, tuneLogistic, tuneRidge } from './choice/tuners';
import { refuseArgument } from './component';
import { elasticNet, l1Share, logisticPenalty, logisticSolver, placeOf } from './penalties';
import { estimatorClass } from './predictor';
import { descentSolver, iterativeSolver, leastSquaresSolver, ridgeSolver } from './solvers';

function strength(settings: Call, name: string): number {
  const value = settings.number(name, 1);
  return value >= 0 && Number.isFinite(value) ? value : refuseArgument(settings, name);
}

function outOfScope(settings: Call, name: string, what: string): never {
  return refuse(new Unsupported(`this \`${settings.name}\` has ${what}`, placeOf(settings, name)));
}

function leastSquares(settings: Call): Objective {
  if (settings.boolean('positive')) outOfScope(settings, 'positive', 'constrained coefficients');
  if (settings.boolean('normalize')) refuseArgument(settings, 'normalize');
  return { family: 'linear', intercept: settings.boolean('fit_intercept', true) };
}

function classWeight(settings: Call): Objective['classWeight'] {
  const given = settings.optional('class_weight');
  if (!(given instanceof PyDict)) return given && settings.choice('class_weight', ['balanced']);
  return new Map(given.pairs().map(([label, weight]) => [classKey(asScalar(label) ?? ''), asNumber(weight)]));
}

/** All but the penalty. */
function logistic(settings: Call): Objective {
  const [solver, intercept] = [logisticSolver(settings), settings.boolean('fit_intercept', true)];
  return {
    family: 'logistic',
    intercept: intercept && solver === 'liblinear' ? settings.number('intercept_scaling', 1) : intercept,
    classWeight: classWeight(settings),
    solver: iterativeSolver(settings, solver),
  };
}

function ridge(settings: Call, isSparse?: boolean): Objective {
  return {
    ...leastSquares(settings),
    penalty: { strength: strength(settings, 'alpha'), summed: true },
    solver: ridgeSolver(settings, isSparse),
  };
}

function coordinateDescent(settings: Call): Objective {
  return { ...leastSquares(settings), solver: descentSolver(settings) };
}

function lasso(settings: Call, ratio = 1): Objective {
  if (!(ratio >= 0 && ratio <= 1)) refuseArgument(settings, 'l1_ratio');
  return { ...coordinateDescent(settings), penalty: elasticNet(strength(settings, 'alpha'), ratio) };
}

type Loss = Pick<Objective, 'family' | 'parameter'>;

function tweedie(settings: Call): Loss {
  const power = settings.number('power', 0);
  if (power !== 0 && !(power >= 1 && power <= 2))
    outOfScope(settings, 'power', `the power ${power}, and only 0 and those from 1 to 2 are analysed`);
  const [link, usual] = [settings.choice('link', ['auto', 'identity', 'log']), power === 0 ? 'identity' : 'log'];
  if (link !== 'auto' && link !== usual)
    outOfScope(settings, 'link', `the ${link} link, and the power ${power} is analysed only with the ${usual} link`);
  if (power > 1 && power < 2) return { family: 'tweedie', parameter: power };
  return { family: (['linear', 'poisson', 'gamma'] as const)[power] };
}

function generalised(lossOf: (settings: Call) => Loss, more = ''): Entry {
  return estimatorClass({
    parameters: `*, alpha, fit_intercept, solver, ~max_iter, ~tol, ~warm_start, ~verbose${more}`,
    configure: (settings) => ({
      ...lossOf(settings),
      penalty: { strength: strength(settings, 'alpha'), summed: false },
      intercept: settings.boolean('fit_intercept', true),
      solver: iterativeSolver(settings, settings.choice('solver', ['lbfgs', 'newton-cholesky'])),
    }),
  });
}

function kernelRidge(settings: Call): Objective {
  const type = settings.string('kernel', 'linear');
  const penalty = { strength: strength(settings, 'alpha'), summed: true };
  if (type === 'linear') return { family: 'linear', penalty, intercept: false };
  if (!['rbf', 'poly', 'polynomial'].includes(type)) outOfScope(settings, 'kernel', `the kernel "${type}"`);
  if (penalty.strength === 0) refuseArgument(settings, 'alpha');
  const gamma = settings.optional('gamma') && strength(settings, 'gamma');
  const [degree, coef0] = [settings.integer('degree', 3), strength(settings, 'coef0')];
  if (degree < 1) refuseArgument(settings, 'degree');
  const shape = { type: type === 'rbf' ? 'rbf' : 'polynomial', gamma, degree, coef0 } as const;
  const kernel = { ...shape, centers: 'fixed', penalty: 'rkhs' } as const;
  return { family: 'kernel', penalty, intercept: false, kernel };
}

const isStochastic = (solver: unknown) => solver === 'sag' || solver === 'saga' || solver === 'liblinear';
const picksAtRandom = (_: unknown, selection: unknown) => selection === 'random';

const RIDGE = 'alpha, *, fit_intercept, copy_X, ~max_iter, ~tol, ~solver, positive, normalize, ~random_state';
const DESCENT = 'fit_intercept, ~precompute, copy_X, ~max_iter, ~tol, positive, normalize, ~random_state, ~selection';
const PATH = `eps, alphas, n_alphas, cv, ~verbose, ~n_jobs, ${DESCENT}`;
const LOGISTIC =
  '~dual, ~tol, fit_intercept, intercept_scaling, class_weight, ~random_state, solver, ~max_iter, multi_class, ' +
  '~verbose, ~n_jobs';

export const ESTIMATORS: Library = {
  'sklearn.linear_model.LinearRegression': estimatorClass({
    parameters: '*, fit_intercept, copy_X, ~tol, ~n_jobs, positive, normalize',
    configure: (settings, isSparse) => ({
      ...leastSquares(settings),
      // A fix gives it a ridge by making it a `Ridge`.
      penalty: { strength: 0, summed: true },
      solver: leastSquaresSolver(settings, isSparse),
    }),
  }),
  'sklearn.linear_model.Ridge': estimatorClass({ parameters: RIDGE, configure: ridge, draws: isStochastic }),
  'sklearn.linear_model.RidgeClassifier': estimatorClass({
    parameters: `${RIDGE}, class_weight`,
    configure: (settings, isSparse) => ({
      ...ridge(settings, isSparse),
      signs: true,
      classWeight: classWeight(settings),
    }),
    draws: isStochastic,
  }),
  'sklearn.linear_model.RidgeCV': estimatorClass({
    parameters:
      'alphas, *, fit_intercept, normalize, scoring, cv, ~gcv_mode, ~store_cv_results, ~store_cv_values, ~alpha_per_target',
    configure: leastSquares,
    tune: tuneRidge,
  }),
  'sklearn.linear_model.Lasso': estimatorClass({
    parameters: `alpha, *, ~warm_start, ${DESCENT}`,
    configure: (settings) => lasso(settings),
    draws: picksAtRandom,
  }),
  'sklearn.linear_model.ElasticNet': estimatorClass({
    parameters: `alpha, *, l1_ratio, ~warm_start, ${DESCENT}`,
    configure: (settings) => lasso(settings, settings.number('l1_ratio', 0.5)),
    draws: picksAtRandom,
  }),
  'sklearn.linear_model.LassoCV': estimatorClass({
    parameters: `*, ${PATH}`,
    configure: coordinateDescent,
    tune: tuneElasticNet,
    draws: picksAtRandom,
  }),
  'sklearn.linear_model.ElasticNetCV': estimatorClass({
    parameters: `*, l1_ratio, ${PATH}`,
    configure: coordinateDescent,
    tune: tuneElasticNet,
    draws: picksAtRandom,
  }),
  'sklearn.linear_model.LassoLars': estimatorClass({
    parameters: 'alpha, *, fit_intercept, ~verbose, ~precompute, copy_X, ~fit_path, positive, ~random_state',
    configure: (settings) => lasso(settings),
  }),
  'sklearn.linear_model.LogisticRegression': estimatorClass({
    parameters: `penalty, *, C, l1_ratio, ~warm_start, ${LOGISTIC}`,
    configure: (settings) => ({
      ...logistic(settings),
      ...logisticPenalty(settings, settings.number('C', 1), l1Share(settings, settings.number('l1_ratio', 0))),
    }),
    draws: isStochastic,
  }),
  'sklearn.linear_model.LogisticRegressionCV': estimatorClass({
    parameters: `*, Cs, l1_ratios, penalty, cv, scoring, refit, use_legacy_attributes, ${LOGISTIC}`,
    configure: logistic,
    tune: tuneLogistic,
    draws: isStochastic,
  }),
  'sklearn.linear_model.PoissonRegressor': generalised(() => ({ family: 'poisson' })),
  'sklearn.linear_model.GammaRegressor': generalised(() => ({ family: 'gamma' })),
  'sklearn.linear_model.TweedieRegressor': generalised(tweedie, ', power, link'),
  'sklearn.kernel_ridge.KernelRidge': estimatorClass({
    parameters: 'alpha, *, kernel, gamma, degree, coef0',
    configure: kernelRidge,
  }),
};
