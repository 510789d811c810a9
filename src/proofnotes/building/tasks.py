"""Runs a course's modules and blocks in workers, unless the cache shows that there is no need."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field

from proofnotes.building.cache import Cache
from proofnotes.building.inputs import changed, join
from proofnotes.building.outcomes import Outcome
from proofnotes.building.progress import progress
from proofnotes.building.workers import Workers, finishing


@dataclass(frozen=True)
class Task:
    """`function` takes the cache and `arguments`. It notes in its outcome the files it reads."""

    name: str
    function: Callable[..., Outcome]
    arguments: tuple[object, ...]


@dataclass
class Schedule:
    """`doubtful` has the cached outcomes that stand if each edited module still offers the same."""

    cache: Cache
    workers: Workers
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    doubtful: dict[str, Outcome] = field(default_factory=dict)
    running: dict[Future[Outcome], str] = field(default_factory=dict)
    unawaited: set[str] = field(default_factory=set)
    keys: dict[str, str] = field(default_factory=dict)

    def start(self, tasks: Iterable[Task]) -> None:
        for task in tasks:
            self.keys[task.name] = self.cache.key(task.name, task.arguments)
            cached = self.cache.get(self.keys[task.name])
            if cached and not (edits := changed(cached.inputs)):
                self.outcomes[task.name] = cached
            elif cached and edits <= cached.relies_on.keys():
                self.doubtful[task.name] = cached
            else:
                self._submit(task)

    def wait(self, doing: str, tasks: Sequence[Task]) -> None:
        """Until each of the tasks has an outcome, or is doubtful."""
        waiting = {task.name for task in tasks} & self.unawaited
        self.unawaited -= waiting
        finished = finishing(self.running)
        with progress(doing, len(waiting)) as advance:
            while waiting:
                if waiting.isdisjoint(self.outcomes):
                    future, name = next(finished)
                    self._keep(name, future.result())
                for name in waiting & self.outcomes.keys():
                    waiting.remove(name)
                    advance(name)

    def settle_doubts(self, tasks: Sequence[Task]) -> None:
        """Keeps each doubtful outcome or starts its task again, by what is now on offer."""
        offerers = {key: each for each in self.outcomes.values() for key in each.offers}
        for task in (each for each in tasks if each.name in self.doubtful):
            outcome = self.doubtful.pop(task.name)
            edits = changed(outcome.inputs)
            if edits <= offerers.keys() & outcome.relies_on.keys() and all(
                outcome.relies_on[key] <= offerers[key].offers[key] for key in edits
            ):
                # The edited code may read other files than before, which now matter here too.
                outcome.inputs = {k: seen for k, seen in outcome.inputs.items() if k not in edits}
                for key in edits:
                    join(outcome.inputs, offerers[key].inputs)
                self._keep(task.name, outcome)
            else:
                self._submit(task)

    def _submit(self, task: Task) -> None:
        self.workers.preload(["proofnotes.building.modules"])
        self.running[self.workers.submit(task.function, self.cache, *task.arguments)] = task.name
        self.unawaited.add(task.name)

    def _keep(self, name: str, outcome: Outcome) -> None:
        self.outcomes[name] = outcome
        if not outcome.faults:
            self.cache.put(self.keys[name], outcome)
