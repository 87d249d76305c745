"""Carrying the comments over from a scene file to its next version."""

import tomllib

from nodes.scene_files.statements import Statement, statements


def with_comments(old: str, new: str) -> str:
    """`new`, with each comment of `old` at its table or key. A commented line that has gone stays, commented out."""
    if "#" not in old:
        return new
    wanted = list(statements(new))
    places = {statement.place for statement in wanted}
    earlier, stray = {}, ""
    for statement in statements(old):
        if statement.place in places:
            earlier[statement.place], stray = statement._replace(above=stray + statement.above), ""
        elif statement.comments or statement.above.strip():
            stray += statement.above + "".join(f"# {line}\n" for line in statement.text.split("\n"))
    return "".join(_merged(earlier.pop(statement.place, None), statement) for statement in wanted)


def _merged(old: Statement | None, new: Statement) -> str:
    if old is None:
        return "\n" * new.code.startswith("[") + f"{new.code}\n"
    if not new.place:
        return old.above
    if old.code == new.code or repr(tomllib.loads(old.code)) == repr(tomllib.loads(new.code)):  # as 1 == True
        return f"{old.above}{old.text}\n"
    inner = "".join(f"{comment.lstrip()}\n" for comment in old.comments[:-1])
    return f"{old.above}{inner}{new.code}{''.join(old.comments[-1:])}\n"
