"""Free-variable analysis for code that is to be moved into a thunk.

It finds the locals that the code reads and assigns, whether it yields, and which jumps leave it. A thunk works on
copies of those locals, so this also refuses the blocks that could tell: those that may outlive the call that they are
given to.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pyrope.extension.edits import Edit
from pyrope.extension.in_place.builder import IT, Scope
from pyrope.extension.in_place.definitions import uses_block
from pyrope.extension.in_place.tables import Tables
from pyrope.extension.in_place.values import UnsupportedError, Variable
from pyrope.extension.trees import descendants
from pyrope.frontend.syntax import nodes

IS_RUNNING = b"pyrope_is_running"

# Methods that are done with their block when they return, as all that have these names in the core are unless lazy.
_IMMEDIATE = frozenset(
    b"""all? any? bsearch bsearch_index catch collect collect! combination count cycle delete_if detect downto
    drop_while each each_byte each_char each_cons each_entry each_index each_key each_line each_pair each_slice
    each_value each_with_index each_with_object fetch fill filter filter! filter_map find find_all find_index flat_map
    foreach group_by gsub gsub! index inject keep_if loop map map! max max_by merge merge! min min_by minmax_by none?
    one? open partition permutation product reduce reject reject! repeated_combination repeated_permutation
    reverse_each rindex scan select select! sort sort! sort_by sort_by! step sub sub! sum synchronize take_while tap
    then times to_h transform_keys transform_values transform_values! uniq uniq! update upto with_index with_object
    zip""".split()
)
_BLOCKS = (nodes.BlockNode, nodes.LambdaNode)
_LOOPS = (nodes.WhileNode, nodes.UntilNode, nodes.ForNode)


@dataclass
class Captures:
    variables: dict[bytes, Variable] = field(default_factory=dict)
    assigned: set[bytes] = field(default_factory=set)
    edits: list[Edit] = field(default_factory=list)
    uses_block: bool = False
    returns: bool = False
    has_next: bool = False
    has_break: bool = False
    checks_blocks: bool = False

    @property
    def needs_cells(self) -> bool:
        return self.uses_block or self.returns or self.has_next or self.has_break or self.checks_blocks


@dataclass(frozen=True)
class _Where:
    depth: int = 0  # in blocks
    is_in_loop: bool = False
    is_in_rescue: bool = False


def find(tables: Tables, parts: list[nodes.Node], scope: Scope, is_immediate: bool) -> Captures:
    finder = _Finder(tables, scope)
    for part in parts:
        finder.visit(part, _Where(), is_immediate)
    if not finder.inner_names.isdisjoint(finder.found.variables):
        raise UnsupportedError("a block and the code after it have variables of one name")
    return finder.found


def _local(node: nodes.Node) -> tuple[bytes, int] | None:
    is_local = type(node).__name__.startswith("LocalVariable")
    return (getattr(node, "name"), getattr(node, "depth")) if is_local else None  # noqa: B009


def _references(node: nodes.Node, depth: int) -> Iterator[tuple[nodes.Node, bytes, int]]:
    """Each use of a variable, with how many scopes it is outside the one that is `depth` around the node."""
    if local := _local(node):
        yield node, local[0], local[1] - depth
    for child in node.child_nodes():
        yield from _references(child, depth + isinstance(node, _BLOCKS))


def _makes(node: nodes.Node | None, class_name: bytes) -> bool:
    match node:
        case nodes.CallNode(name=b"new", receiver=nodes.ConstantReadNode(name=name)):
            return name == class_name
    return False


def _holds(outer: nodes.Node, inner: nodes.Node) -> bool:
    return outer.start <= inner.start and inner.start + inner.length <= outer.start + outer.length


def _may_change_after(scope: Scope, name: bytes, block: nodes.Node) -> bool:
    body = scope.node.body
    assert body is not None
    repeats = (*_BLOCKS, *_LOOPS)
    has_retry = any(isinstance(each, nodes.RetryNode) for each in descendants(body))
    loops = [each for each in descendants(body) if isinstance(each, repeats) and _holds(each, block)]
    for node, used, depth in _references(body, 0):
        if (used, depth) == (name, 0) and not isinstance(node, nodes.LocalVariableReadNode):
            # A target is assigned only after what stands to its right.
            holders = (nodes.MultiWriteNode, nodes.MatchWriteNode)
            whole = next((each for each in descendants(body) if isinstance(each, holders) and _holds(each, node)), node)
            if has_retry or whole.start + whole.length > block.start or any(_holds(each, node) for each in loops):
                return True
    return False


class _Finder:
    def __init__(self, tables: Tables, scope: Scope) -> None:
        self.tables = tables
        self.scope = scope
        self.found = Captures()
        self.inner_names: set[bytes] = set()
        self.default_procs: set[int] = set()  # where the blocks of `Hash.new` start

    def visit(self, node: nodes.Node, where: _Where, is_immediate: bool = False) -> None:
        found = self.found
        if _makes(node, b"Hash"):
            self.default_procs.update(each.start for each in node.child_nodes())
        found.uses_block |= uses_block(node)
        is_free = where.depth == 0 and not where.is_in_loop
        match node:
            case nodes.SuperNode() | nodes.ForwardingSuperNode():
                raise UnsupportedError("it calls `super`")
            case nodes.RetryNode() if not where.is_in_rescue:
                raise UnsupportedError("it uses `retry`")
            case nodes.ReturnNode():
                found.returns = True
            case nodes.NextNode():
                found.has_next |= is_free
            case nodes.BreakNode():
                found.has_break |= is_free
            case nodes.ItLocalVariableReadNode() if where.depth == 0:
                self._capture(node, IT, IT, 0)
            case nodes.BlockNode() | nodes.LambdaNode():
                self._visit_block(node, where, is_immediate)
                return
        if (local := _local(node)) and local[1] >= where.depth:
            name = local[0]
            is_numbered = len(name) == 2 and name[0] == ord("_") and name[1:].isdigit()
            self._capture(node, name, b"pyrope" + name if is_numbered else name, local[1] - where.depth)
        for child in node.child_nodes():
            is_in_loop = where.is_in_loop or (
                isinstance(node, _LOOPS) and child is not getattr(node, "collection", None)
            )
            is_in_rescue = where.is_in_rescue or isinstance(node, nodes.BeginNode | nodes.RescueModifierNode)
            inner = _Where(where.depth, is_in_loop, is_in_rescue)
            self.visit(child, inner, isinstance(node, nodes.CallNode) and self._is_immediate(node))

    def _capture(self, node: nodes.Node, name: bytes, new_name: bytes, depth: int) -> None:
        self.found.variables[new_name] = self.scope.at(depth).variables[name]
        if not isinstance(node, nodes.LocalVariableReadNode | nodes.ItLocalVariableReadNode):
            self.found.assigned.add(new_name)
        elif new_name != name or name == IT:
            self.found.edits.append((node.start, node.start + node.length, new_name))

    def _is_immediate(self, call: nodes.CallNode) -> bool:
        if any(isinstance(each, nodes.CallNode) and each.name == b"lazy" for each in descendants(call)):
            return False
        own = [each for each in self.tables.definitions.methods if each.node.name == call.name]
        if own and call.name != b"new":
            return all(each.uses_block and not each.block_parameter for each in own)
        return call.name in _IMMEDIATE or _makes(call, b"Array")

    def _visit_block(self, node: nodes.BlockNode | nodes.LambdaNode, where: _Where, is_immediate: bool) -> None:
        """A thunk has copies of only the variables that it names.

        A block that may be kept must hold on to all of the method's, for its Binding and for the collector, so the
        method is left to CRuby. A Hash's default Proc is let through if its variables never change.
        """
        line = self.tables.source.line_at(node.start)
        is_kept = isinstance(node, nodes.LambdaNode) or not is_immediate
        if is_kept and node.start not in self.default_procs:
            raise UnsupportedError(f"the block at line {line} may be kept")
        parameters = [getattr(each, "name", None) for each in descendants(node.parameters)] if node.parameters else []
        self.inner_names |= set(node.locals) - set(parameters)
        used = {(name, depth) for _, name, depth in _references(node, where.depth) if depth >= 0}
        changing = [name for name, depth in sorted(used) if _may_change_after(self.scope.at(depth), name, node)]
        returns = any(isinstance(each, nodes.ReturnNode) for each in descendants(node))
        if changing or returns:
            if is_kept:
                shared = f"`{changing[0].decode(errors='replace')}`" if changing else "`return`"
                raise UnsupportedError(f"the block at line {line} may be kept, with {shared}")
            self._check_at_run_time(node)
        for child in node.child_nodes():
            self.visit(child, _Where(where.depth + 1))

    def _check_at_run_time(self, node: nodes.BlockNode | nodes.LambdaNode) -> None:
        body = node.body.statements if isinstance(node.body, nodes.BeginNode) else node.body
        if body:
            self.found.checks_blocks = True
            check = b"%b or %b.raise_kept_block(__LINE__); " % (IS_RUNNING, self.tables.bridge)
            self.found.edits.append((body.start, body.start, check))
