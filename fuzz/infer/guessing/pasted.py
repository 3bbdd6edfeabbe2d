"""Finds the inputs and the outputs in text that was pasted from a judge's page."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...core.errors import InputError
from ...core.source import quoted

_WORDS = {
    "input": "input|入力|输入|輸入|входные данные|ввод|입력|entrada|eingabe|entrée|indata",
    "output": "output|出力|输出|輸出|выходные данные|вывод|출력|salida|saída|ausgabe|sortie|utdata",
    "note": "notes?|explanation|hints?|source|scoring|output details|提示|说明|解释|примечание|힌트",
    "title": "examples?|samples?|sample tests?|примеры?|样例|示例|输入输出样例",
}
_QUALIFIER = "sample|example|test|standard|case|样例|範例|예제"
_BEFORE = rf"[\s#*=_-]*(?:(?:{_QUALIFIER}|\d)[\s#]*)*?"
_AFTER = rf"(?:{_QUALIFIER}|for|of|input|output|copy|例|复制|\(file [\w.]+\)|[\d\s#*:.=_-])*+"
_HEADINGS = {kind: re.compile(rf"(?i){_BEFORE}({words}){_AFTER}") for kind, words in _WORDS.items()}
_BUTTONS = ("copy", "copy to clipboard", "复制", "复制代码", "скопировать", "복사")
_FENCE = re.compile(r"\s*```+\w*\s*")
# It is no heading that is known, and would pass for a line of words.
_SUSPECT = re.compile(r"(?i).*\b(sample|example|input|test ?case|test)\b.*[\s:].*|.*[a-z]{3}.*:\s*")


@dataclass
class Pasted:
    """Each line keeps its place, and what is not part of the input is blank, so that messages name the right line."""

    lines: list[str]
    answer: list[str] = field(default_factory=list)


def heading(line: str) -> str | None:
    """Its kind, if the line reads like one."""
    kinds = ("note", "output", "input", "title")
    return next((kind for kind in kinds if len(line) < 80 and _HEADINGS[kind].fullmatch(line.strip())), None)


def is_decoration(line: str) -> bool:
    return bool(_FENCE.fullmatch(line)) or line.strip().lower() in _BUTTONS


def pasted(lines: Sequence[str], name: str) -> list[Pasted]:
    """One for each sample. Raises InputError where a heading cannot be told from data."""
    first = next((at for at, line in enumerate(lines) if line.strip()), None)
    if first is None:
        return [Pasted(list(lines))]
    fenced, opening = any("`" in line and _FENCE.fullmatch(line) for line in lines), lines[first]
    headed = heading(opening) in ("input", "title")
    if (
        not (fenced or headed)
        and _SUSPECT.fullmatch(opening)
        and re.match(r"\s*\d", "".join(lines[first + 1 : first + 3]))
    ):
        raise InputError(f"{name}:{first + 1}: this looks like a heading, and not like input: {quoted(opening)}")
    samples, kind, in_fence, was_heading, blocks = [Pasted([])], "input", False, False, 0
    for at, line in enumerate(lines):
        found = None if in_fence or line[:1].isdigit() else heading(line)
        if found and not (fenced or (headed and at == first)) and _could_be_data(line):
            # It is a heading only on a page whose first one is written in the same way.
            alike = headed and _letter_case(line) == _letter_case(opening)
            doubtful = (
                _among_rows(lines, at) or found == kind == "output"
                if alike
                else not headed and line.startswith("Output")
            )
            if doubtful:
                raise InputError(
                    f"{name}:{at + 1}: this may be a heading, or data: {quoted(line)}; remove any headings"
                )
            found = found if alike else None
        if found:
            kind, blocks = "input" if found == "title" else found, 0
            if kind == "input" and any(map(str.strip, samples[-1].lines)):
                samples.append(Pasted([]))
        elif fenced and _FENCE.fullmatch(line):
            in_fence, blocks = not in_fence, blocks + (not in_fence)
            if blocks > 1 and kind != "note":
                raise InputError(f"{name}:{at + 1}: no heading says whether this block is an input or an output")
        elif (in_fence or not fenced) and not (was_heading and is_decoration(line)):
            if kind == "input":
                samples[-1].lines += [*[""] * (at - len(samples[-1].lines)), line]
            elif kind == "output":
                samples[-1].answer.append(line)
        was_heading = bool(found) or (was_heading and not line.strip())
    return [each for each in samples if any(map(str.strip, each.lines))] or samples[:1]


def _could_be_data(line: str) -> bool:
    """A plain word, perhaps with numbers, such as a command."""
    return bool(re.fullmatch(r"\s*[A-Za-z]+[\s\d]*", line)) and not re.search("(?i)copy", line)


def _letter_case(line: str) -> tuple[bool, bool]:
    letters = re.sub("[^A-Za-z]", "", line)[:2]
    return letters.islower(), letters.isupper()


def _among_rows(lines: Sequence[str], at: int) -> bool:
    """Whether a line beside it is a word of the same length."""
    beside = (line.strip() for line in (*lines[at - 1 : at], *lines[at + 1 : at + 2]))
    return any(len(line) == len(lines[at].strip()) and line.isalpha() and not heading(line) for line in beside)
