"""Judge data: files of cases with their answers."""

from dataclasses import dataclass

from ..model.batch import Batch

SAMPLE, TIMING = "sample", "timing"


@dataclass(frozen=True)
class DataFile:
    name: str
    cases: Batch
    about: str = ""
    # Heavy files are there for their running time, and wrong programs meet them last.
    heavy: bool = False
