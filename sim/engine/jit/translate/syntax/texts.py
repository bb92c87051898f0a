"""Translates f-strings and `print` into a template for `str.format`, and the values that fill it."""

import ast
from typing import TYPE_CHECKING

from sim.engine.jit.translate.syntax.snippets import Snippets, tuple_of
from sim.engine.jit.translate.typed.text import text_maker

if TYPE_CHECKING:
    from sim.engine.jit.translate.syntax.rewriter import Rewriter


def template_of(node: ast.expr, values: list[ast.expr]) -> str:
    """Adds to `values`."""
    match node:
        case ast.Constant(str(text)):
            return text.replace("{", "{{").replace("}", "}}")
        case ast.JoinedStr(parts):
            return "".join(template_of(part, values) for part in parts)
        case ast.FormattedValue(value, conversion, layout):
            values.append(value)
            converted = f"!{chr(conversion)}" if conversion > 0 else ""
            return f"{{{converted}:{template_of(layout, values) if layout else ''}}}"
    values.append(node)
    return "{!s}"


def formatted(
    rewriter: "Rewriter", template: str, values: list[ast.expr], place: ast.AST, is_printed: bool = False
) -> ast.expr:
    code, text = Snippets(rewriter.scope, place), text_maker(template, is_printed)
    return rewriter.visit(code.expression("TEXT(VALUES)", TEXT=text, VALUES=tuple_of(values, place)))


def printed(rewriter: "Rewriter", call: ast.Call) -> ast.expr:
    """A bot's two output streams are one, so `file` and `flush` change nothing."""
    if any(isinstance(argument, ast.Starred) for argument in call.args):
        cause = "in compiled code, `print` takes no `*`"
        return rewriter.refuse(call, cause, "Remove the `*`", is_certain=False)
    named = {word.arg: word.value for word in call.keywords}
    between, end = (named.get(name, ast.Constant(usual)) for name, usual in (("sep", " "), ("end", "\n")))
    if not all(isinstance(each, ast.Constant) and isinstance(each.value, str) for each in (between, end)):
        cause = "in compiled code, `sep` and `end` must be strings in quotes"
        return rewriter.refuse(call, cause, "Use an f-string")
    values: list[ast.expr] = []
    template = template_of(between, []).join([template_of(argument, values) for argument in call.args])
    return formatted(rewriter, template + template_of(end, []), values, call, is_printed=True)
