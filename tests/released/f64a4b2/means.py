"""The keywords for comparing that cannot go with a checker, and subtasks for a pack. Never edit it."""

from gridfuzz import Format, Line, Problem, Row, Subtask

problem = Problem(
    name="means",
    format=Format(parts=[Line(N=(1, 2)), Row("values", "N", (0, 1))], tolerance=1e-4, ignore_case=True),
    oracle=lambda case: f"Mean {sum(case['values']) / case['N']:.6f}",
    sample="2\n0 1\n",
    subtasks=[Subtask("one", 40, where="N == 1"), Subtask("all", 60)],
)
