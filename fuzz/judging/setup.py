"""A problem made ready for work."""

from functools import cached_property

from ..generators.costs import Costs
from ..generators.families import Families
from ..model.problem import Problem
from ..model.subtask import Subtask
from .oracle import Oracle


class ProblemSetup:
    def __init__(self, problem: Problem, sandbox: bool, forked: bool = True, oracle: Oracle | None = None) -> None:
        """An oracle that is not `forked` starts sooner, but runs unguarded in this process."""
        self.problem, self.sandbox = problem, sandbox
        self.oracle = oracle or Oracle(problem, sandbox, forked)
        self.comparer = self.oracle.comparer
        self.costs = Costs(problem)

    def within(self, subtask: Subtask) -> "ProblemSetup":
        """The setup for one subtask. It shares the oracle, so that no case is answered twice."""
        return ProblemSetup(self.problem.within(subtask), self.sandbox, oracle=self.oracle)

    @cached_property
    def families(self) -> Families:
        return Families(self.problem, self.oracle.ask)
