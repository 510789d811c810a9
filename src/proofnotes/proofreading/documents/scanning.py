"""Scans Markdown and LaTeX source for events. Code is passed over, and never run."""

import re
from collections.abc import Iterator
from dataclasses import replace

from proofnotes.formulas.latex.macros import DEFINERS
from proofnotes.proofreading.documents.events import (
    Annotation,
    Event,
    Formula,
    Heading,
    Include,
    MacroDefinitions,
)

_LONGEST_DISPLAY = 60_000
_LONGEST_INLINE = 2_000
_ENVIRONMENTS = """align alignat flalign aligned eqnarray IEEEeqnarray gather gathered equation
    multline displaymath split dmath"""
_DEFINER = "(?:" + "|".join(map(re.escape, sorted(DEFINERS))) + ")(?![A-Za-z])"

_SHARED = {
    "environment": rf"\\begin\{{(?:{'|'.join(_ENVIRONMENTS.split())})\*?\}}",
    "display": r"\$\$|\\\[",
    "inline": r"\$|\\\(",
    "definer": _DEFINER,
    "input": r"\\(?:input|include|subfile)(?:\s*\{[^{}\n]+\}| +[\w./-]+)",
    "package": r"\\(?:usepackage|RequirePackage)(?:\[[^\]\n]*\])?\{[^{}\n]+\}",
    "escape": r"\\[\\$%`]",
}
_MARKDOWN = {
    "fence": r"^[ \t>]*(?:```+(?!.*`)|~~~+).*",
    "code": r"(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,1000}?(?P=ticks)",
    "hidden": r"<!--|<(?:script|style|pre)\b|\{%-? *comment *-?%\}",
    "shortcode": r"\{\{< *include +[^>\n]+>\}\}|\{% *include(?:_relative)? +[^%\n]+%\}",
    "heading": r"^#{1,6} ",
    "doubled": r"\\\\\[",  # where Markdown itself takes one backslash away
    **_SHARED,
}
_TEX = {
    "comment": r"%.*",
    "hidden": r"\\begin\{(?:verbatim\*?|Verbatim|lstlisting|minted|comment|tikzpicture)\}"
    r"|\\iffalse\b|^<<.*>>=",
    "code": r"\\(?:verb\*?|lstinline)(?P<mark>[^A-Za-z{\s]).*?(?P=mark)|\\(?:url|href)\{[^{}\n]*\}",
    "heading": r"\\(?:chapter|(?:sub)*section)\b",
    "imported": r"\\(?:sub)?import\{[^{}\n]*\}\{[^{}\n]+\}",
    "finish": r"\\end\{document\}",
    **_SHARED,
}
_CLOSINGS = {
    "$$": "$$",
    r"\\[": r"\\]",
    r"\[": r"\]",
    r"\(": r"\)",
    "<!--": "-->",
    r"\iffalse": r"\fi",
}
_CHECK = re.compile(r"\s*check:(.*)", re.DOTALL)
_COMMENT_WITHIN = re.compile(r"<!--(.{0,2000}?)-->|\\.|%+(.*?)$", re.DOTALL | re.MULTILINE)
_INLINE_END = {
    True: re.compile(rf"(?:[^$\\\n]|\\.|\n(?![ \t]*\n)){{1,{_LONGEST_INLINE}}}\$", re.DOTALL),
    # As in Pandoc, so that prices are no formula: no space just inside, and no digit after.
    False: re.compile(
        rf"(?!\s)(?:[^$\\\n]|\\.|\n(?![ \t]*\n)){{1,{_LONGEST_INLINE}}}(?<!\s)\$(?!\d)", re.DOTALL
    ),
}


def _starts(patterns: dict[str, str]) -> re.Pattern[str]:
    return re.compile(
        "|".join(f"(?P<{name}>{each})" for name, each in patterns.items()), re.MULTILINE
    )


_STARTS = {True: _starts(_TEX), False: _starts(_MARKDOWN)}


def scan(text: str, *, tex: bool) -> Iterator[Event]:
    return _Scanner(text, tex).events()


class _Scanner:
    def __init__(self, text: str, tex: bool) -> None:
        self.text, self.tex = text, tex
        self.place = 0
        self.last_formula_end = 0
        self._counted = (0, 1)

    def line_at(self, place: int) -> int:
        known, line = self._counted
        line += self.text.count("\n", known, place) - self.text.count("\n", place, known)
        self._counted = (place, line)
        return line

    def events(self) -> Iterator[Event]:
        while found := _STARTS[self.tex].search(self.text, self.place):
            self.place = found.end()
            line, opening = self.line_at(found.start()), found[0]
            match found.lastgroup:
                case "environment" | "display" | "doubled" | "inline":
                    yield from self._formula(found)
                case "fence":
                    yield from self._fenced(opening, line)
                case "hidden":
                    inside = self._through(_closing_of(opening), len(self.text))
                    if opening == "<!--":
                        yield from self._html_comment(inside or "", found.start())
                case "comment":
                    yield from self._annotation(opening.lstrip("%"), found.start())
                case "definer":
                    self.place = _definition_end(self.text, self.place, opening)
                    yield MacroDefinitions(self.text[found.start() : self.place], line)
                case "heading":
                    yield Heading("", line)
                case "shortcode":
                    name = re.sub(r"^\W+include\w* +| *[>%]\}+$", "", opening)
                    yield Include(name.strip("\"'"), line, optional=opening.startswith("{%"))
                case "input" | "imported":
                    names = re.findall(r"\{(.*?)\}", opening) or opening.split()[1:]
                    yield Include("/".join(filter(None, names)), line, ".tex")
                case "package":
                    for name in opening[opening.rindex("{") + 1 : -1].split(","):
                        yield Include(name.strip(), line, ".sty", optional=True)
                case "finish":
                    return

    def _through(self, closing: str, longest: int) -> str | None:
        """The text up to `closing`, which is passed too; None if it does not come."""
        end = self.text.find(closing, self.place, self.place + longest)
        while end > 0 and closing in (r"\]", r"\)") and self.text[end - 1 : end + 1] == "\\\\":
            end = self.text.find(closing, end + 1, self.place + longest)
        if end < 0:
            return None
        inside, self.place = self.text[self.place : end], end + len(closing)
        return inside

    def _formula(self, found: re.Match[str]) -> Iterator[Event]:
        opening, start = found[0], found.end()
        if opening == "$":
            closed = _INLINE_END[self.tex].match(self.text, start)
            body, self.place = (closed[0][:-1], closed.end()) if closed else (None, start)
        else:
            body = self._through(_closing_of(opening), _LONGEST_DISPLAY)
        if body is None:
            return
        if opening == "$$" and re.search(r"\n[ \t]*\n[ \t]*(?:#|```|[A-Z][a-z]+ [a-z]+ )", body):
            # This $$ has lost its partner. Pairing it with the next would turn the page inside out.
            self.place = start
            return
        if found.lastgroup == "environment":
            body, start = opening + body + _closing_of(opening), found.start()
        before = self.text[self.last_formula_end : found.start()]
        self.last_formula_end = self.place
        line = self.line_at(start)
        for comment in _COMMENT_WITHIN.finditer(body):
            yield from self._annotation(comment[1] or comment[2] or "", start + comment.start())
        body = re.sub(
            r"<!--.{0,2000}?-->", lambda c: "\n" * c[0].count("\n"), body, flags=re.DOTALL
        )
        if not self.tex:
            body = re.sub(r"(?m)^[ \t]*>+ ?", "", body) if self._is_quoted(start) else body
        if re.search(_DEFINER, body):
            yield MacroDefinitions(body, line)
        prose = re.search(r"[^\W\d]{2}", re.sub(r"<!--.{0,2000}?-->|%.*", "", before[-4000:]))
        yield Formula(body, line, found.lastgroup != "inline", bool(prose))

    def _is_quoted(self, place: int) -> bool:
        return self._line_before(place).lstrip().startswith(">")

    def _line_before(self, place: int) -> str:
        return self.text[max(0, place - 200) : place].rpartition("\n")[2]

    def _html_comment(self, inside: str, place: int) -> Iterator[Event]:
        """A hidden passage, such as a solution or a draft, is read. A formula struck out is not."""
        if _CHECK.match(inside) or not re.search(r"\S[ \t]*\n[ \t]*\n\s*\S", inside):
            yield from self._annotation(inside, place)
        else:
            yield from _moved(scan(inside.replace("<!--", ""), tex=False), self.line_at(place))

    def _annotation(self, comment: str, place: int) -> Iterator[Annotation]:
        if found := _CHECK.match(comment):
            yield Annotation(found[1], self.line_at(place), bool(self._line_before(place).strip()))

    def _fenced(self, opening: str, line: int) -> Iterator[Event]:
        fence, info = re.split(r"(?<=[`~])(?![`~])", opening.lstrip(" \t>"), maxsplit=1)
        closing = re.compile(rf"^[ \t>]*{fence}+[ \t]*$", re.MULTILINE).search(
            self.text, self.place
        )
        inside = self.text[self.place : closing.start() if closing else None]
        self.place = closing.end() if closing else len(self.text)
        if child := re.search(r"\bchild\s*[=:]\s*[\"']?([^\"',}\n]+)", info + "\n" + inside[:200]):
            yield Include(child[1], line, optional=True)
        elif re.fullmatch(r"\s*(math|\{math\}|\{\.derivation\b.*)\s*", info):
            inside = rf"\begin{{align}}{inside}\end{{align}}"
        elif not re.fullmatch(r"\s*\{=(la)?tex\}\s*", info):
            return
        if not child:
            yield from _moved(scan(inside, tex=True), line)


def _moved(events: Iterator[Event], first_line: int) -> Iterator[Event]:
    return (replace(event, line=event.line + first_line - 1) for event in events)


def _closing_of(opening: str) -> str:
    if opening in _CLOSINGS:
        return _CLOSINGS[opening]
    if opening.startswith(r"\begin"):
        return opening.replace(r"\begin", r"\end")
    return {"<<": "\n@", "{%": "endcomment"}.get(opening[:2], f"</{opening[1:]}>")


def _definition_end(text: str, place: int, definer: str) -> int:
    """Where a macro's definition stops: after its name, its options and its body."""
    stop = min(len(text), place + 5_000)
    head = re.compile(r"\*?\s*(\{\s*\\[^{}]+\}|\\[A-Za-z@]+|\\.)").match(text, place, stop)
    if not head:
        return place
    if definer == r"\let":
        other = re.compile(r"\s*=?\s*(\\[A-Za-z]+|.)").match(text, head.end(), stop)
        return other.end() if other else head.end()
    bodies, depth = 2 if definer == r"\DeclarePairedDelimiter" else 1, 0
    for part in re.compile(r"\[[^\[\]{}]*\]|\\[A-Za-z]+|\\.|%.*|[{}]").finditer(
        text, head.end(), stop
    ):
        depth += (part[0] == "{") - (part[0] == "}")
        bodies -= depth == 0 and part[0][0] in "}\\"
        if bodies == 0:
            return part.end()
    return head.end()
