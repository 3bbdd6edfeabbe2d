"""How many subordinates each employee has. The boss of each comes earlier."""

from gridfuzz import Format, Line, Problem, Tree

FORMAT = Format(parts=[Line(N=(2, 200_000)), Tree("boss", "N", parents="row", earlier=True)])
problem = Problem(name="staff", format=FORMAT, oracle="staff.cpp", sample="6\n1 1 2 3 3\n")
