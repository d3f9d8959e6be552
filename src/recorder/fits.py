"""One fit, as the recording holds it."""

import contextlib

from . import journal, stack
from .lineage import Register
from .tables import Unrecordable, numpy, table_of

SAMPLE_ROWS = 100

# The last fit of each estimator.
fitted = Register()


def is_held_out(keys, training):
    """Rows that are all training rows, or that include all of those, say nothing of new ones."""
    return not numpy().isin(keys, training).all() and not numpy().isin(training, keys).all()


class Fit:
    def __init__(self, call, estimator):
        self.entry = {**stack.place(call.frame), "method": call.function.__name__, "estimator": estimator, "ways": []}
        self.has_test = False
        # The trace of the target, where test rows can be taken, and the classes if it has some.
        self.target = self.classes = None
        # The traces of its weights and offsets.
        self.weights = []
        self.faults = []
        self.stages, self.x_keys, self.keys = [], None, None

    @staticmethod
    def begin(call, estimator):
        """None for a fit that is not the script's own, or is one too many."""
        fit = Fit(call, estimator) if stack.is_scripts_own(call.frame) else None
        return fit if fit and journal.has_room(fit.entry) else None

    @contextlib.contextmanager
    def attempt(self):
        """A fit that cannot be recorded is kept with the reason, so that it is not taken for a pass."""
        try:
            yield
        except Unrecordable as error:
            self.faults.append(str(error))
        except Exception as error:
            self.faults.append(f"the recorder met a {type(error).__name__}: {error}")

    def add_way(self, expression, **more):
        way = journal.stored({"fit": expression, **{key: value for key, value in more.items() if value}})
        self.entry["ways"].append(way)
        return way

    def add_ways(self, X, y, fitting, unseen_step=None):
        """One for each table on the way to X, the rawest first. `fitting` makes the fit's expression from X's."""
        chain = X.chain()
        for depth, stage in reversed(list(enumerate(chain))):
            with contextlib.suppress(Unrecordable):
                way = self.add_way(fitting(X.expression(depth)), past=stage.step.name if stage.step else unseen_step)
                self.stages.append((way, [later.step.name for later in chain[:depth]], stage.table.index))
        self.target = y
        self.x_keys = chain[-1].table.row_keys()
        self.keys = self.x_keys + y.table.row_keys()

    def add_outcome(self, design, coefficients=None, intercept=0, target=None):
        """What the library made of it. `coefficients` has one row for each output."""
        np = numpy()
        rows = np.unique(np.linspace(0, design.shape[0] - 1, SAMPLE_ROWS).astype(int))
        outcome = {"rows": rows.tolist(), "terms": table_of(design[rows])}
        if coefficients is not None:
            coefficients = np.atleast_2d(np.asarray(coefficients, float))
            if not np.isfinite(coefficients).all():
                raise Unrecordable("the library's coefficients are not finite")
            outcome["coefficients"] = coefficients.tolist()
            outcome["predictions"] = table_of(design @ coefficients.T + intercept)
        if target is not None:
            outcome["target"] = table_of(target)
        self.entry["outcome"] = journal.stored(outcome)

    def finish(self, estimator=None):
        if self.faults or not self.entry["ways"]:
            self.entry.update(ways=[], fault=[*self.faults, "its table is too large to record"][0])
        elif estimator is not None:
            fitted.set(estimator, self)
        journal.add(self.entry)

    def add_test(self, X, y, weights=()):
        """`X` is a trace, `y` a table, and `weights` a pair of tables: the fit's own and these rows'."""
        chain = X.chain()
        if len(y) != len(chain[-1].table) or not self.has_classes_of(y):
            return
        is_split = self.target.test is not None and y is self.target.test.table
        if not is_split and not self.is_new(chain[-1].table, y):
            return
        for way, steps, train in self.stages:
            same_steps = [stage.step.name for stage in chain[: len(steps)] if stage.source] == steps
            if same_steps and chain[len(steps)].table is not None:
                pairs = [(train, chain[len(steps)].table), (self.target.table.index, y), *weights]
                self.set_test(way, pairs)

    def is_new(self, X, y):
        """The training rows are not new, even beside other targets, such as their own in another unit."""
        x_keys = X.row_keys()
        return not numpy().array_equal(x_keys, self.x_keys) and is_held_out(x_keys + y.row_keys(), self.keys)

    def set_test(self, way, pairs):
        way["test"] = [[train, journal.stored(test)["table"]] for train, test in pairs]
        self.has_test = True
        journal.save()

    def has_classes_of(self, y):
        if self.classes is None:
            return True
        levels = y.columns[0].get("levels")
        present = numpy().unique(y.values[0]).tolist()
        return {levels[int(code)] if levels else code for code in present if code == code} <= set(self.classes)
