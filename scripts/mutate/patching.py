"""Changes the code of an imported core module in memory, to break it or to watch it."""

import ast
import collections
import functools
import gc
import pathlib
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

CORE = pathlib.Path("src/modelseal/core")

Event = tuple[int, int, str]
"""A line, a column, and "ran", "True", "False" or "yielded"."""


def path(module: str) -> pathlib.Path:
    return pathlib.Path.cwd() / CORE / f"{module.replace('.', '/')}.py"


@functools.cache
def functions() -> dict[str, dict[str, types.FunctionType]]:
    """By file, then by qualified name. Asking the collector finds those beneath a decorator too."""
    found: dict[str, dict[str, types.FunctionType]] = collections.defaultdict(dict)
    for each in gc.get_objects():
        if isinstance(each, types.FunctionType) and "<" not in each.__code__.co_qualname:
            found[each.__code__.co_filename][each.__code__.co_qualname] = each
    return found


def install(module: str, tree: ast.Module) -> None:
    """Swaps each function's code in place, and sets the constants anew."""
    file = str(path(module))
    written = {node.name for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
    codes = {code.co_qualname: code for code in _nested(compile(tree, file, "exec"))}
    for qualified, function in functions()[file].items():
        # The others are the compiler's own, for annotations and type parameters.
        if function.__code__.co_name in written:
            function.__code__ = codes[qualified]
    constants = ast.Module([node for node in tree.body if isinstance(node, ast.Assign | ast.AnnAssign)], [])
    exec(compile(constants, file, "exec"), _names(module))
    forget(module)


def _nested(code: types.CodeType) -> Iterator[types.CodeType]:
    for each in code.co_consts:
        if isinstance(each, types.CodeType):
            yield each
            yield from _nested(each)


def _names(module: str) -> dict[str, Any]:
    return vars(sys.modules[f"modelseal.core.{module}"])


def forget(module: str) -> None:
    """A cached result would keep a test from reaching the code behind it."""
    for value in _names(module).values():
        if hasattr(value, "cache_clear"):
            value.cache_clear()


class Watcher(ast.NodeTransformer):
    """Notes each statement that runs, which way each condition goes, and each `yield from` that yields."""

    def __init__(self, module: str) -> None:
        self.events: set[Event] = set()
        _names(module)["_watcher"] = self
        install(module, ast.fix_missing_locations(self.visit(ast.parse(path(module).read_text()))))

    def ran(self, line: int, column: int) -> None:
        self.events.add((line, column, "ran"))

    def tested(self, line: int, column: int, value: Any) -> Any:
        self.events.add((line, column, str(bool(value))))
        return value

    def yielded(self, line: int, column: int, values: Iterable[Any]) -> Iterator[Any]:
        for value in values:
            self.events.add((line, column, "yielded"))
            yield value

    def visit(self, node: ast.AST) -> Any:
        self.generic_visit(node)
        match node:
            case ast.If() | ast.IfExp():
                node.test = _call("tested", node.test, node.test)
            case ast.BoolOp():
                node.values = [_call("tested", value, value) for value in node.values]
            case ast.comprehension():
                node.ifs = [_call("tested", test, test) for test in node.ifs]
            case ast.YieldFrom():
                node.value = _call("yielded", node, node.value)
        return [ast.Expr(_call("ran", node)), node] if isinstance(node, ast.stmt) else node


def _call(method: str, at: ast.stmt | ast.expr, *values: ast.expr) -> ast.expr:
    function = ast.Attribute(ast.Name("_watcher", ast.Load()), method, ast.Load())
    return ast.copy_location(
        ast.Call(function, [ast.Constant(at.lineno), ast.Constant(at.col_offset), *values], []), at
    )
