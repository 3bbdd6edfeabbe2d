"""Reads judge data that someone already has, and finds what is illegal or wrong in it."""

import hashlib
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, NamedTuple

from ..hunt.options import Options
from ..judging.kit import ProblemKit
from ..judging.oracle import required
from ..model.answers import Answers
from ..model.batch import Batch
from ..model.errors import DisagreementError, GridfuzzError, InputError
from ..model.package_settings import CONFIG, CUSTOM_GRADING, GROUP_FILES, parsed_settings, with_constants
from ..model.reading import ANSWER_SUFFIXES, MAX_INPUT_BYTES, read_bytes, tidied
from ..model.rules import on_this_case
from ..model.source import NOT_TEXT
from ..programs.run.workers import Workers
from .data import DataFile, Untidy

# An ICPC package keeps the tests of its validators in these.
SKIPPED_FOLDERS = ("invalid_input", "invalid_inputs", "invalid_answer", "invalid_output", "valid_output", "__MACOSX")


@dataclass
class Stored:
    files: list[DataFile] = field(default_factory=list)
    # Each folder's group settings, by its path with a final slash.
    settings: dict[str, Mapping[str, Any]] = field(default_factory=dict)
    illegal: list[str] = field(default_factory=list)
    wrong_answers: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


class _Found(NamedTuple):
    name: str
    data: bytes
    answer_name: str
    answer: bytes | None


class _Read(NamedTuple):
    """The texts follow a file's name."""

    illegal: str | None = None
    untidy: str | None = None
    cases: Batch | None = None
    answers: Answers | None = None
    mistake: str | None = None


def read_data(kit: ProblemKit, data: Path, options: Options) -> Stored:
    stored = Stored()
    with ExitStack() as stack:
        try:
            root = data if data.is_dir() else zipfile.Path(stack.enter_context(zipfile.ZipFile(data)))
            # Groups share files, and each of those is held and read once.
            contents: dict[bytes, bytes] = {}
            outer = next((path for each in data.absolute().parents[:2] if (path := each / CONFIG).is_file()), None)
            config = parsed_settings(read_bytes(outer).decode("utf-8-sig", "replace"), outer) if outer else {}
            found = list(_inputs(root, "", stored, contents, config))
        except zipfile.BadZipFile as error:
            raise GridfuzzError(f"{data}: neither a folder nor a sound zip ({error})") from None
    if not found:
        raise GridfuzzError(f"{data} holds no .in file")
    if any(settings.get("grading") == "custom" for settings in stored.settings.values()):
        stored.notes.append(f"{data}: {CUSTOM_GRADING}")
    pairs = list(dict.fromkeys((each.data, each.answer) for each in found))
    results: dict[tuple[bytes, bytes | None], _Read] = {}
    with Workers(options.jobs, (kit, pairs, options.terms.max_cases)) as workers:
        for pair, read in zip(pairs, workers.map(_read, range(len(pairs))), strict=True):
            options.progress(f"reading the data: {len(results)} of {len(pairs)} files")
            results[pair] = read._replace(cases=read.cases and read.cases.under(kit.problem.format))
            if read.cases and read.answers:
                kit.oracle.remember(read.cases, read.answers)
    _collect(stored, [(each, results[each.data, each.answer]) for each in found])
    return stored


def _collect(stored: Stored, results: Sequence[tuple[_Found, _Read]]) -> None:
    untidy_places = defaultdict[str, list[str]](list)
    for found, read in results:
        stored.illegal += [found.name + read.illegal] if read.illegal else []
        if not read.cases:
            continue
        if read.untidy and not read.illegal:
            line, _, cause = read.untidy.partition(": ")
            untidy_places[cause].append(found.name + line)
        if found.answer is None:
            stored.wrong_answers.append(f"{found.name}: no answer file ({' or '.join(ANSWER_SUFFIXES)}) lies beside it")
        elif read.mistake:
            stored.wrong_answers.append(f"{found.answer_name}: {read.mistake}")
        file = DataFile(found.name, read.cases)
        stored.files.append(replace(file, untidy=Untidy(found.data, found.name + read.untidy)) if read.untidy else file)
    for cause, (first, *others) in untidy_places.items():
        more = f", and {len(others)} more {'file' if len(others) == 1 else 'files'}" * bool(others)
        stored.notes.append(f"{first}{more}: {cause}, which breaks some right programs")


def _inputs(
    folder: Traversable, prefix: str, stored: Stored, contents: dict[bytes, bytes], config: Mapping[str, Any]
) -> Iterator[_Found]:
    """In natural order."""

    def bytes_of(name: str) -> bytes:
        with children[name].open("rb") as stream:
            content = stream.read(MAX_INPUT_BYTES + 1)
        if len(content) > MAX_INPUT_BYTES:
            raise GridfuzzError(f"{prefix}{name}: larger than the limit of {MAX_INPUT_BYTES >> 20} MB")
        return contents.setdefault(hashlib.sha256(content).digest(), content)

    children = {child.name: child for child in folder.iterdir() if not child.name.startswith(".")}
    if CONFIG in children:
        config = parsed_settings(bytes_of(CONFIG).decode("utf-8-sig", "replace"), prefix + CONFIG)
    for name in sorted(children, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)):
        if children[name].is_dir():
            if name not in SKIPPED_FOLDERS:
                yield from _inputs(children[name], f"{prefix}{name}/", stored, contents, config)
        elif name in GROUP_FILES:
            text = with_constants(bytes_of(name).decode("utf-8-sig", "replace"), config)
            stored.settings[prefix] = parsed_settings(text, prefix + name)
        elif name.endswith(".in"):
            answer = next((each for suffix in ANSWER_SUFFIXES if (each := name[:-3] + suffix) in children), "")
            yield _Found(prefix + name, bytes_of(name), prefix + answer, bytes_of(answer) if answer else None)


def _read(context: tuple[ProblemKit, Sequence[tuple[bytes, bytes | None]], int | None], place: int) -> _Read:
    kit, pairs, max_cases = context
    data, answer = pairs[place]
    try:
        reader = kit.problem.reader(data, "")
        cases = reader.whole()
        reader.require_legal_count(max_cases)
        if not len(cases):
            raise InputError(": the file holds no case")
    except InputError as error:
        return _Read(illegal=str(error))
    untidy = reader.untidiness(cases)
    illegal = f"{untidy}, which breaks some right programs" if untidy and reader.notes else None
    try:
        mistake = None if answer is None else _mistake(kit, cases, tidied(answer, "line"))
    except InputError:
        mistake = NOT_TEXT
    return _Read(illegal, untidy, cases, kit.oracle.answers(cases), mistake)


def _mistake(kit: ProblemKit, cases: Batch, stored: bytes) -> str | None:
    """The oracle confirms the case before an answer file is called wrong."""
    answers = kit.oracle.answers(cases)
    if kit.oracle.has_court and kit.comparer.mismatch(cases, answers, stored):
        answers = kit.oracle.answers(cases, own=True)
    if kit.comparer.mismatch(cases, answers, stored):
        answers = required(cases, kit.oracle.of_file(cases, answers))
    if (mismatch := kit.comparer.mismatch(cases, answers, stored)) is None:
        return None
    if mismatch.blames_problem:
        raise DisagreementError(mismatch.why + on_this_case(cases[mismatch.case]))
    at = slice(mismatch.case, mismatch.case + 1)
    if contradiction := kit.oracle.confirm_each(cases[at], answers[at]).contradiction:
        raise DisagreementError(contradiction + on_this_case(cases[at]))
    return mismatch.why
