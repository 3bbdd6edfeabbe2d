"""Edits to a private copy of a source file that make it mean here what it meant on its own judge.

No edit moves a line, so messages keep their line numbers.
"""

import re

_DOUBLE_BYTE = re.compile(rb"[\x81-\xfe][\x40-\xfe]|[\x80-\xff]")
_NOT_CODE = r"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|^[ \t]*\#[ \t]*include[^\n]*"""
_CLASHES = re.compile(
    r"reference to .(\w+). is ambiguous"
    r"|(\w+)(?:\([^\n]*\))?(?: ?\[\w*\])*. redeclared as different kind"
    r"|redefinition of .(\w+). as different kind"
)


def source_text(data: bytes) -> str:
    """GBK and Shift-JIS characters are blanked: their second byte can be a backslash, which eats a line."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return _DOUBLE_BYTE.sub(b"_", data).decode()


def code_only(text: str) -> str:
    """Without comments, strings and includes."""
    return re.sub(_NOT_CODE, " ", text, flags=re.DOTALL | re.MULTILINE)


def modernized(text: str) -> str:
    """Mends what would compile but misbehave: `%I64d`, and the exit status of a `void main`."""
    text = re.sub(r"%(\d*)I64", r"%\1ll", text).replace("\x1a", " ")
    main = re.search(r"\bvoid\s+main\s*\(\s*(int\b)?", code_only(text))
    if main is None:
        return text
    call = "void_main(count, words)" if main[1] else "void_main()"
    return f"{renamed(text, 'main', 'void_main')}\nint main(int count, char **words) {{ {call}; return 0; }}\n"


def clashing_names(compiler_output: str) -> set[str]:
    """The program's own globals that today's headers also declare, such as `y1`, `index` or `data`."""
    return {name for names in _CLASHES.findall(compiler_output) for name in names if name}


def renamed(text: str, old: str, new: str) -> str:
    """Leaves alone `std::old`, and calls of a member `.old(...)`, which are the library's."""
    pattern = rf"{_NOT_CODE}|std\s*::\s*{old}\b|(?:\.|->)\s*{old}\s*\(|(\b{old}\b)"
    return re.sub(pattern, lambda found: new if found[1] else found[0], text, flags=re.DOTALL | re.MULTILINE)
