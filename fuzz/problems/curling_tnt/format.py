from dataclasses import replace

from ..curling import format as curling
from ..curling.format import TNT

MOST_STICKS = 3
FORMAT = replace(curling.FORMAT, cells=range(5), counts={**curling.FORMAT.counts, TNT: (0, MOST_STICKS)})
