"""Turns tokens into nested items. A bracket with no partner stays a sign, to be refused later."""

import re
from collections.abc import Iterator

from proofnotes.errors import FormulaError
from proofnotes.formulas.latex import vocabulary as known
from proofnotes.formulas.latex.items import Item, Items, Kind, has, spell
from proofnotes.formulas.latex.tokens import Token, TokenStack, untokenise

DEEPEST = 30
TOO_DEEP = f"the formula is nested more than {DEEPEST} levels deep; name some of its parts"
_SIZED_BARS = {
    (r"\left", "|"): r"\lvert",
    (r"\right", "|"): r"\rvert",
    (r"\left", r"\|"): r"\lVert",
    (r"\right", r"\|"): r"\rVert",
}
_PLAIN_BARS = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}
_COLUMN_SPECIFIED = ("array", "alignat", "alignedat", "IEEEeqnarray")
_NO_OPERAND = known.OPERATIONS | known.RELATIONS | {",", "|", r"\|", "&", r"\\", *known.FUNCTIONS}


def nest(tokens: list[Token], depth: int = 0) -> list[Item]:
    open_groups: list[tuple[Item, list[Item]]] = []
    items: list[Item] = []

    def abandon() -> None:
        nonlocal items
        opening, outer = open_groups.pop()
        items = [*outer, _sign(_PLAIN_BARS.get(opening.text, opening.text), opening), *items]

    for item in _visible(TokenStack(tokens), depth):
        if item.sign in known.BRACKETS or item.sign.startswith(r"\begin{"):
            if depth + len(open_groups) >= DEEPEST:
                raise FormulaError(TOO_DEEP)
            open_groups.append((item, items))
            items = []
        elif (level := _level_closed(item.sign, open_groups, items)) is not None:
            while len(open_groups) > level + 1:
                abandon()
            opening, outer = open_groups.pop()
            outer.append(_group(opening, item, items))
            items = outer
        else:
            items.append(_sign(_PLAIN_BARS[item.sign], item) if item.sign in _PLAIN_BARS else item)
    while open_groups:
        abandon()
    return _pair_bars(items)


def _sign(text: str, like: Item) -> Item:
    return Item(Kind.SIGN, text, like.line)


def _level_closed(sign: str, groups: list[tuple[Item, list[Item]]], inside: Items) -> int | None:
    """Which open group the sign closes. Only braces and environments close over open brackets."""
    for level in reversed(range(len(groups))):
        opening = groups[level][0].text
        if sign == known.BRACKETS.get(opening, opening.replace(r"\begin", r"\end")):
            return level
        if opening + sign in ("(]", "[)") and level == len(groups) - 1 and has(inside, ","):
            return level
        if sign != "}" and not sign.startswith(r"\end{") and opening not in _PLAIN_BARS:
            break
    return None


def _group(opening: Item, closing: Item, inside: list[Item]) -> Item:
    name = opening.text.removeprefix(r"\begin{")
    name = name[:-1] if name != opening.text else _PLAIN_BARS.get(name, name)
    if name + closing.text in ("(]", "[)"):
        name += closing.text
    return opening._replace(kind=Kind.GROUP, text=name, inside=tuple(_pair_bars(inside)))


def _pair_bars(items: list[Item]) -> list[Item]:
    """A bar after an operand closes the last open one. Those left over mean "given"."""
    done: list[Item] = []
    opened: list[int] = []
    for item in items:
        if item.sign in known.RELATIONS | {r"\\"}:
            opened.clear()
        if item.sign not in ("|", r"\|"):
            done.append(item)
        elif opened and done[opened[-1]].text == item.text and done[-1].sign not in _NO_OPERAND:
            start = opened.pop()
            inside = tuple(done[start + 1 :])
            doubled = item.text == "|" and [each.bracket for each in inside] == ["|"]
            text, inside = (r"\|", inside[0].inside) if doubled else (item.text, inside)
            done[start:] = [done[start]._replace(kind=Kind.GROUP, text=text, inside=inside)]
        else:
            if len(opened) >= DEEPEST:
                raise FormulaError(TOO_DEEP)
            opened.append(len(done))
            done.append(item)
    return [_sign(r"\mid", item) if item.sign == "|" else item for item in done]


def _visible(stack: TokenStack, depth: int) -> Iterator[Item]:
    if depth >= DEEPEST:
        raise FormulaError(TOO_DEEP)
    spaced = False
    while stack:
        token = stack.pop()
        text = known.SYNONYMS.get(token.text, token.text)
        if text in known.THIN_SPACES:
            spaced = True
        elif text == " ":
            spaced |= stack.peek().isdigit()
        elif text not in known.IGNORED:
            for item in _items_from(Token(text, token.line), stack, depth):
                yield item._replace(spaced=True) if spaced else item
                spaced = False


def _items_from(token: Token, stack: TokenStack, depth: int) -> list[Item]:
    text, line = token
    if text.isascii() and text.isalpha():
        return _letters(token, stack)
    if text in known.LETTERS:
        return [Item(Kind.LETTER, text, line)]
    if text in (r"\left", r"\right"):
        typed = untokenise(stack.argument())
        bracket = known.SYNONYMS.get(typed, typed)
        bracket = _SIZED_BARS.get((text, bracket), bracket)
        return [] if bracket == "." else [Item(Kind.SIGN, bracket, line)]
    if text in (r"\begin", r"\end"):
        name = untokenise(stack.argument()).strip().removesuffix("*")
        if text == r"\begin" and name in _COLUMN_SPECIFIED:
            stack.argument()
        return [Item(Kind.SIGN, f"{text}{{{name if name.isalpha() else 'unnamed'}}}", line)]
    if text == r"\\" and stack.peek() == "[":
        gap = stack.optional_argument() or []
        if not re.fullmatch(r"[-\d. ]+(pt|em|ex|mm|cm|in)\s*", untokenise(gap)):
            stack.push([Token("[", line), *gap, Token("]", line)])
    if text == "{" and stack.peek() in known.FONT_SWITCHES:
        font = known.FONT_SWITCHES[stack.argument()[0].text]
        stack.push([Token(font, line), token])
        return []
    if text == r"\not" and stack.take("="):
        return [Item(Kind.SIGN, r"\neq", line)]
    dressed = _dressed(token, stack, depth) if text.startswith("\\") else None
    return [Item(Kind.SIGN, text, line)] if dressed is None else dressed


def _dressed(token: Token, stack: TokenStack, depth: int) -> list[Item] | None:
    """What a command with an argument shows, or None if it is not one that only dresses."""
    text, line = token
    if text in known.DROPPED_WITH_ARGUMENT:
        stack.take("*")
        stack.optional_argument()
        stack.argument()
        return []
    if text in known.WRAPPERS:
        return _unwrapped(token, stack, depth)
    if text in known.REMARKS or text == r"\label":
        stack.take("*")
        kind = Kind.LABEL if text == r"\label" else Kind.REMARK
        return [Item(kind, untokenise(stack.argument()), line)]
    if text in known.TEXTS or text in known.UPRIGHT:
        stack.take("*")
        return _text(token, stack.argument(), depth)
    if text in known.FONTS:
        return [_in_font(known.FONTS[text], item) for item in nest(stack.argument(), depth + 1)]
    if text in known.ACCENTS:
        return _accented(known.ACCENTS[text], nest(stack.argument(), depth + 1), line)
    return None


def _unwrapped(token: Token, stack: TokenStack, depth: int) -> list[Item]:
    *notes, shown = (stack.argument() for _ in range(known.WRAPPERS[token.text]))
    if token.text.endswith("brace") and (stack.take("_") or stack.take("^")):
        stack.argument()
    items = nest(shown, depth + 1)
    if not notes or token.text not in (r"\overset", r"\underset", r"\stackrel"):
        return items
    note = untokenise(notes[0])
    if not has(items, known.RELATIONS | known.CONNECTIVES):
        script = Item(Kind.GROUP, "{", token.line, tuple(nest(notes[0], depth + 1)))
        return [*items, _sign("_" if token.text == r"\underset" else "^", script), script]
    if re.search(r"def|\\Delta|\\triangle", note):
        return [_sign(":=", items[0])]
    return [*items, Item(Kind.REMARK, note, token.line)]


def _letters(first: Token, stack: TokenStack) -> list[Item]:
    """A run of letters is a product, unless it spells a word."""
    run = first.text
    while stack:
        token = stack.pop()
        if not (token.text.isascii() and token.text.isalpha()):
            stack.push([token])
            break
        run += token.text
    applied = stack.peek() in ("(", "[", r"\left")
    if run in known.WORDS and (len(run) > 2 or run == "ln" or applied):
        return [Item(Kind.SIGN, known.WORDS[run], first.line)]
    pronounced = len(run) > 3 and re.search("[aeiou]", run) and not re.search("d.$", run)
    if (
        (pronounced and list(run) != sorted(run))
        or (len(run) > 2 and run[0].isupper() and applied)
        or run in known.INITIALS
    ):
        return [Item(Kind.TEXT, run, first.line)]
    return [Item(Kind.LETTER, letter, first.line) for letter in run]


def _text(command: Token, argument: list[Token], depth: int) -> list[Item]:
    words = "".join(" " if each.text in known.THIN_SPACES else each.text for each in argument)
    word = words.strip()
    if (joined := word.replace("arg ", "arg")) in known.WORDS:
        return [Item(Kind.SIGN, known.WORDS[joined], command.line)]
    if len(word) == 1 and word.isascii() and word.isalpha():
        letter = Item(Kind.LETTER, word, command.line)
        return [_in_font(r"\mathbf", letter) if command.text == r"\textbf" else letter]
    if command.text in known.UPRIGHT and not re.fullmatch(r"[A-Za-z][\w .-]*|", word):
        return nest(argument, depth + 1)
    if command.text in known.UPRIGHT and re.fullmatch("d[a-z]", word) and word != "df":
        return nest(argument, depth + 1)
    return [Item(Kind.TEXT, words, command.line)] if word else []


def _in_font(font: str, item: Item) -> Item:
    if item.kind is Kind.GROUP:
        return item._replace(inside=tuple(_in_font(font, each) for each in item.inside))
    if (item.kind is not Kind.LETTER and item.sign not in ("0", "1")) or font in item.text:
        return item
    if font == r"\mathbf" and r"\boldsymbol" in item.text:
        return item

    def styled(letter: re.Match[str]) -> str:
        greek = font == r"\mathbf" and letter[0] in known.LETTERS
        return (r"\boldsymbol" if greek else font) + f"{{{letter[0]}}}"

    # The font goes inside the accents, whichever way round the two were typed.
    text = re.sub(r"(\\[A-Za-z]+|\w)(?=\}*$)", styled, item.text, count=1)
    if text in known.LETTER_OPERATORS:
        return _sign(known.LETTER_OPERATORS[text], item)
    return item._replace(kind=Kind.LETTER, text=text)


def _accented(accent: str, items: list[Item], line: int) -> list[Item]:
    """The accent goes on the letter, and a subscript under the accent moves outside it."""
    on_letter = items[:1] and items[0].kind is Kind.LETTER
    if on_letter and (len(items) == 1 or (len(items) == 3 and items[1].sign == "_")):
        return [items[0]._replace(text=f"{accent}{{{items[0].text}}}"), *items[1:]]
    return [Item(Kind.LETTER, f"{accent}{{{spell(items)}}}", line)]
