"""Distinguish the braces that belong to TeX from those of a format string's fields."""

import re

_TEX_COMMAND = re.compile(r"\\[A-Za-z]+$")


def replace_tex_braces(template: str, opening: str, closing: str) -> str:
    """Return `template` with each pair of TeX's braces replaced by `opening` and `closing`.

    A single brace is TeX's if it follows a command or that command's previous argument, or in
    math mode, ^ or _. Doubled braces are left as they are.
    """
    output: list[str] = []
    open_braces: list[str] = []  # "tex", "argument", "field" or "doubled"
    is_in_math, argument_end, index = False, -1, 0
    while index < len(template):
        token, innermost = template[index], open_braces[-1] if open_braces else None
        length = 1
        if template.startswith(r"\$", index):
            token, length = r"\$", 2
        elif token == "$":
            is_in_math = not is_in_math
        elif token == "{":
            if innermost == "field":
                open_braces.append("field")
            elif template.startswith("{{", index):
                token, length = "{{", 2
                open_braces.append("doubled")
            elif index == argument_end or _TEX_COMMAND.search(template, 0, index):
                token = opening
                open_braces.append("argument")
            elif is_in_math and template[index - 1] in "^_":
                token = opening
                open_braces.append("tex")
            else:
                open_braces.append("field")
        elif token == "}":
            if innermost in ("tex", "argument"):
                token = closing
                argument_end = index + 1 if innermost == "argument" else -1
            elif innermost != "field" and template.startswith("}}", index):
                token, length = "}}", 2
            del open_braces[-1:]
        output.append(token)
        index += length
    return "".join(output)
