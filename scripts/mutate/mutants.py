"""Lists the ways to break one thing in a module: mutmut's operators, and some that leave a check out."""

import collections
import dataclasses
import itertools
from collections.abc import Iterator, Sequence

import libcst as cst
from libcst import helpers, metadata
from mutmut.mutation import mutators

# These names hold, and these calls build, only the words of a message.
_WORDING_NAMES = {"advice", "bounds", "cites", "dated", "excluded", "how", "message", "title", "what"}
_FINDING_CALLS = {"Finding", "finding", "report", "unreadable"}
# Changing a string's case tells no more than changing its ends does.
_OPERATORS = [row for row in mutators.mutation_operators if row[1] not in ("string.lower", "string.upper")]
_LONG, _CONTEXT = 120, 30
_BLANK = cst.Module([])


@dataclasses.dataclass(frozen=True)
class Mutant:
    module: str
    function: str
    """The qualified name of the outermost function, or "" in a module's constants."""
    span: metadata.CodeRange
    statement: metadata.CodeRange
    replacement: str
    name: str
    """Names the change without a line number, so that it outlasts edits elsewhere."""

    def applied_to(self, source: str) -> str:
        lines, start, end = source.splitlines(keepends=True), self.span.start, self.span.end
        before = "".join(lines[: start.line - 1]) + lines[start.line - 1][: start.column]
        return before + self.replacement + lines[end.line - 1][end.column :] + "".join(lines[end.line :])


def of(module: str, source: str) -> list[Mutant]:
    finder = _Finder(module)
    metadata.MetadataWrapper(cst.parse_module(source), unsafe_skip_copy=True).visit(finder)
    return finder.found


class _Finder(cst.CSTVisitor):
    METADATA_DEPENDENCIES = (metadata.PositionProvider,)

    def __init__(self, module: str) -> None:
        self.module = module
        self.found: list[Mutant] = []
        self._above: list[cst.CSTNode] = []
        self._repeats: collections.Counter[str] = collections.Counter()

    def on_visit(self, node: cst.CSTNode) -> bool:
        self._above.append(node)
        if isinstance(node, cst.Annotation | cst.Decorator | cst.Parameters | cst.Assert) or _is_wording(node):
            return False
        function = _function(self._above)
        if function is not None:
            for changed in _changes(node):
                self._add(function, node, changed)
            if isinstance(node, cst.If):
                for constant in ("True", "False"):
                    self._add(function, node.test, cst.Name(constant))
        return True

    def on_leave(self, original_node: cst.CSTNode) -> None:
        self._above.pop()

    def _add(self, function: str, node: cst.CSTNode, changed: cst.CSTNode) -> None:
        statement = next(n for n in reversed(self._above) if isinstance(n, cst.BaseStatement))
        span, around = (self.get_metadata(metadata.PositionProvider, n) for n in (node, statement))
        replacement = _BLANK.code_for_node(changed)
        if isinstance(node, cst.BaseStatement):
            replacement = replacement.lstrip().replace("\n", "\n" + " " * span.start.column) + "\n"
        name = f"{self.module}:{function} {_difference(_BLANK.code_for_node(node), replacement)}"
        self._repeats[name] += 1
        if self._repeats[name] > 1:
            name += f" #{self._repeats[name]}"
        self.found.append(Mutant(self.module, function, span, around, replacement, name))


def _function(above: Sequence[cst.CSTNode]) -> str | None:
    """None where nothing is mutated: in class bodies, and in a module's lines other than its constants."""
    names = []
    for node in above:
        if isinstance(node, cst.ClassDef | cst.FunctionDef):
            names.append(node.name.value)
        if isinstance(node, cst.FunctionDef):
            return ".".join(names)
    # One capital letter names a type variable.
    assigned = (_assigned(node)[1:].isupper() for node in above[:-1])
    return "" if not names and any(assigned) else None


def _assigned(node: cst.CSTNode) -> str:
    target = node.targets[0].target if isinstance(node, cst.Assign) else getattr(node, "target", None)
    return target.value if isinstance(node, cst.Assign | cst.AnnAssign) and isinstance(target, cst.Name) else ""


def _is_wording(node: cst.CSTNode) -> bool:
    if isinstance(node, cst.SimpleString):
        return " " in node.value
    if isinstance(node, cst.FormattedString):
        return any(isinstance(part, cst.FormattedStringText) and " " in part.value for part in node.parts)
    if isinstance(node, cst.Raise):
        return True
    return _assigned(node) in _WORDING_NAMES


def _changes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    for kind, name, operator in _OPERATORS:
        if isinstance(node, kind):
            for changed in operator(node):
                if name != "argument.removal" or not _only_rewords(node, changed):
                    yield changed
    if isinstance(node, cst.BooleanOperation):
        yield from (node.left, node.right)
    elif isinstance(node, cst.CompIf):
        yield node.with_changes(test=cst.Name("True"))
    elif isinstance(node, cst.Expr) and isinstance(node.value, cst.Yield):
        yield cst.Expr(cst.Yield(cst.From(cst.Tuple([]))))
    elif isinstance(node, cst.Expr) and isinstance(node.value, cst.Call):
        yield cst.Pass()


def _only_rewords(call: cst.CSTNode, changed: cst.CSTNode) -> bool:
    """Of a finding's arguments, only the code and `ends` bear on a verdict, and other operators cover the code."""
    assert isinstance(call, cst.Call) and isinstance(changed, cst.Call)
    lost = next(arg for arg in call.args if arg not in changed.args)
    if (helpers.get_full_name_for_node(call.func) or "").rpartition(".")[2] in _FINDING_CALLS:
        return "ends" not in _BLANK.code_for_node(lost.keyword or lost.value).split(".")
    return _is_wording(lost.value)


def _difference(old: str, new: str) -> str:
    """Long code is cut to the part that changes."""
    old, new = " ".join(old.split()), " ".join(new.split())
    if len(old) > _LONG:
        head = max(_shared(old, new) - _CONTEXT, 0)
        tail = max(_shared(old[head:][::-1], new[head:][::-1]) - _CONTEXT, 0)
        old, new = (text[head : len(text) - tail][:_LONG] for text in (old, new))
    return f"`{old}` -> `{new}`"


def _shared(first: str, second: str) -> int:
    """The length of their common start."""
    return len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))))
