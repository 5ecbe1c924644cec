"""Finds a file's methods, with the class or module body that each is written in.

Compiled code has no Ruby frame. So a method that needs one, as for `binding` or `$~`, is given an *obstacle*: the
reason for leaving it to CRuby, which `pyrope ext` prints.
"""

import re
from collections import Counter
from dataclasses import dataclass, field

from pyrope.extension.parameters import MOST_PARAMETERS, parameters_of
from pyrope.extension.target import Target
from pyrope.extension.trees import arguments_of, descendants
from pyrope.frontend.bytecode.inline_c import form_of
from pyrope.frontend.syntax import nodes
from pyrope.frontend.syntax.parser import ParseResult

# What needs the method's own frame, which compiled code does not have.
_FRAME_READERS = frozenset(
    b"""binding eval instance_eval class_eval module_eval local_variables last_match caller caller_locations __callee__
    __method__ callcc autoload nesting constants used_modules used_refinements""".split()
)
_FRAME_WRITERS = frozenset(b"=~ !~ match scan sub sub! gsub gsub! grep gets readline".split())
_FRAME_GLOBALS = frozenset(b"$~ $_ $LAST_MATCH_INFO $MATCH $PREMATCH $POSTMATCH $LAST_PAREN_MATCH".split())
_OBSTACLES: dict[type[nodes.Node], str] = {
    **dict.fromkeys((nodes.BackReferenceReadNode, nodes.NumberedReferenceReadNode), "it reads the last match"),
    **dict.fromkeys((nodes.MatchLastLineNode, nodes.InterpolatedMatchLastLineNode), "it uses `$_`"),
    **dict.fromkeys(
        (nodes.DefNode, nodes.SingletonClassNode, nodes.AliasMethodNode, nodes.UndefNode, nodes.PostExecutionNode),
        "it changes definitions",
    ),
    nodes.FlipFlopNode: "it has a flip-flop",
    nodes.RedoNode: "it uses `redo`",
    nodes.LambdaNode: "it has a lambda",
    nodes.InterpolatedRegularExpressionNode: "it builds a Regexp",
}
SENDS = (b"send", b"__send__", b"public_send")
_CALLS_BY_NAME = (*SENDS, b"method", b"public_method")
# Methods that are done with their block when they return, as all that have these names in the core are unless lazy.
_ITERATORS = frozenset(
    b"""all? any? bsearch bsearch_index catch collect collect! combination count cycle delete_if detect downto
    drop_while each each_byte each_char each_cons each_entry each_index each_key each_line each_pair each_slice
    each_value each_with_index each_with_object fetch fill filter filter! filter_map find find_all find_index flat_map
    foreach group_by gsub gsub! index inject keep_if loop map map! max max_by merge merge! min min_by minmax_by none?
    one? open partition permutation product reduce reject reject! repeated_combination repeated_permutation
    reverse_each rindex scan select select! sort sort! sort_by sort_by! step sub sub! sum synchronize take_while tap
    then times to_h transform_keys transform_values transform_values! uniq uniq! update upto with_index with_object
    zip""".split()
)
_SPREADS = (nodes.SplatNode, nodes.KeywordHashNode, nodes.ForwardingArgumentsNode)
_SCOPES = (nodes.ClassNode, nodes.ModuleNode, nodes.SingletonClassNode)
_FIRST_WITH_IT = (3, 4)

Body = nodes.ProgramNode | nodes.ClassNode | nodes.ModuleNode | nodes.SingletonClassNode


@dataclass(eq=False)
class Definition:
    node: nodes.DefNode
    index: int
    body_index: int  # of the class or module body around it
    title: str
    obstacle: str | None = None
    parameters: list[bytes] = field(default_factory=list)
    uses_block: bool = False
    has_super: bool = False
    yield_counts: set[int] = field(default_factory=set)  # of arguments

    @property
    def block_parameter(self) -> bytes | None:
        block = self.node.parameters.block if self.node.parameters else None
        return block.name if isinstance(block, nodes.BlockParameterNode) else None


@dataclass
class Definitions:
    methods: list[Definition] = field(default_factory=list)
    bodies: list[Body] = field(default_factory=list)


def find_definitions(parsed: ParseResult, target: Target) -> Definitions:
    assert parsed.program is not None
    found = Definitions()
    _Finder(found, target, parsed).read_body(parsed.program, "", is_singleton=False)
    symbols = {each.unescaped for each in descendants(parsed.program) if isinstance(each, nodes.SymbolNode)}
    functions = (each for each in descendants(parsed.program) if isinstance(each, nodes.CallNode) and not each.receiver)
    has_refinements = not {b"using", b"refine"}.isdisjoint({each.name for each in functions} | symbols)
    places = Counter((each.node.name, parsed.source.line_at(each.node.start)) for each in found.methods)
    for each in found.methods:
        if places[each.node.name, parsed.source.line_at(each.node.start)] > 1:
            each.obstacle = "it shares its name and its line with another"
        if has_refinements:
            each.obstacle = "the file has refinements"
    return found


class _Finder:
    def __init__(self, found: Definitions, target: Target, parsed: ParseResult) -> None:
        self.found = found
        self.target = target
        self.text = parsed.source.text
        assert parsed.program is not None
        written = (each for each in descendants(parsed.program) if isinstance(each, nodes.DefNode))
        self.yielding = {each.name for each in written if any(map(uses_block, descendants(each)))}
        self.has_inline_c = parsed.magic_comment(b"primitives") == b"true"

    def read_body(self, body: Body, path: str, is_singleton: bool) -> None:
        index = len(self.found.bodies)
        self.found.bodies.append(body)
        # With each node, the constant that it is assigned to if it is in a block.
        pending: list[tuple[nodes.Node, str | None]] = [(each, None) for each in reversed(body.child_nodes())]
        while pending:
            node, block_path = pending.pop()
            if isinstance(node, nodes.DefNode):
                on_self = is_singleton or node.receiver is not None
                owner = block_path or path
                title = f"{owner}{'.' if on_self else '#'}" * bool(owner) + node.name.decode(errors="replace")
                self._add(Definition(node, len(self.found.methods), index, title))
            elif isinstance(node, _SCOPES):
                # In a block, a body may run many times, each with other constants around it.
                if block_path is None:
                    self._read_scope(node, path)
            else:
                if isinstance(node, nodes.ConstantWriteNode):
                    block_path = block_path or "::".join(filter(None, [path, node.name.decode(errors="replace")]))
                elif isinstance(node, nodes.BlockNode | nodes.LambdaNode | nodes.WhileNode | nodes.ForNode):
                    block_path = block_path or path
                pending += [(each, block_path) for each in reversed(node.child_nodes())]

    def _read_scope(self, node: nodes.ClassNode | nodes.ModuleNode | nodes.SingletonClassNode, path: str) -> None:
        if isinstance(node, nodes.SingletonClassNode):
            self.read_body(node, path, is_singleton=True)
            return
        written = self.text[node.constant_path.start :][: node.constant_path.length].decode(errors="replace")
        self.read_body(node, f"{path}::{written}".lstrip(":"), is_singleton=False)

    def _add(self, method: Definition) -> None:
        self.found.methods.append(method)
        written, parameters = method.node.parameters, parameters_of(method.node)
        method.parameters = parameters or []
        has_unnamed_block = written and written.block and not method.block_parameter
        if parameters is None or has_unnamed_block or len(method.parameters) >= MOST_PARAMETERS:
            method.obstacle = "its parameters cannot be passed on"
        elif written and any(map(_touches_variables, descendants(written))):
            method.obstacle = "a default value assigns a variable or has a block"
        inside = [each for part in (written, method.node.body) if part for each in descendants(part)]
        for node in inside:
            method.obstacle = method.obstacle or self._obstacle(node)
            method.has_super |= isinstance(node, nodes.SuperNode | nodes.ForwardingSuperNode)
            method.uses_block |= uses_block(node)
            if isinstance(node, nodes.YieldNode):
                method.yield_counts.add(len(node.arguments.arguments) if node.arguments else 0)
        # Any global variable may be an alias of `$~` or `$_`.
        if any(map(_may_set_frame_variables, inside)) and any(map(_is_unusual_global, inside)):
            method.obstacle = method.obstacle or "it may read the last match or line"

    def _keeps(self, call: nodes.CallNode | nodes.SuperNode) -> bool:
        """What keeps a block may well ask for its Binding. Hash.new does not."""
        match call:
            case nodes.CallNode(name=b"new", receiver=nodes.ConstantReadNode(name=b"Array" | b"Hash")):
                return False
        return getattr(call, "name", b"") not in _ITERATORS | self.yielding

    def _obstacle(self, node: nodes.Node) -> str | None:
        match node:
            case nodes.CallNode() if self.has_inline_c and form_of(node):
                return "it has inline C"
            case nodes.CallNode(name=b"print") if all(isinstance(each, nodes.SplatNode) for each in arguments_of(node)):
                return "it may print `$_`"
            case nodes.SymbolNode(unescaped=b"block_given?"):
                return "it calls `block_given?` by name"
            case nodes.CallNode() if node.name in _CALLS_BY_NAME and _may_name_frame_reader(arguments_of(node)):
                return f"`{node.name.decode()}` may reach `binding` or the like by a computed name"
            case nodes.YieldNode():
                is_plain = not any(
                    isinstance(each, _SPREADS) for part in node.child_nodes() for each in part.child_nodes()
                )
                return None if is_plain else "it yields a splat or keywords"
            case nodes.CallNode(name=name) | nodes.SymbolNode(unescaped=name) if name in _FRAME_READERS:
                return f"it calls `{name.decode()}`"
            case nodes.RegularExpressionNode() if node.is_utf_8() or node.is_euc_jp() or node.is_windows_31j():
                return "it has a Regexp with an encoding of its own"
            case nodes.CallNode(block=nodes.BlockNode()) | nodes.SuperNode(block=nodes.BlockNode()) if self._keeps(
                node
            ):
                return "it has a block that may be kept"
            case nodes.ItParametersNode() if self.target.series < _FIRST_WITH_IT:
                return "`it` is a method in this Ruby"
        if type(node).__name__.startswith("GlobalVariable") and getattr(node, "name") in _FRAME_GLOBALS:  # noqa: B009
            return "it reads the last match"
        return _OBSTACLES.get(type(node))


def _may_name_frame_reader(arguments: list[nodes.Node]) -> bool:
    """A name such as `"visit_#{kind}"` cannot, whatever is put into it."""
    match arguments[:1]:
        case []:
            return False
        case [nodes.SymbolNode(unescaped=text) | nodes.StringNode(unescaped=text)]:
            pattern = re.escape(text)
        case [nodes.InterpolatedStringNode(parts=parts) | nodes.InterpolatedSymbolNode(parts=parts)]:
            texts = (re.escape(each.unescaped) if isinstance(each, nodes.StringNode) else b".*" for each in parts)
            pattern = b"".join(texts)
        case _:
            return True
    return any(re.fullmatch(pattern, name) for name in (*_FRAME_READERS, *SENDS, b"block_given?"))


def _may_set_frame_variables(node: nodes.Node) -> bool:
    is_regexp = isinstance(node, nodes.RegularExpressionNode | nodes.InterpolatedRegularExpressionNode)
    return is_regexp or (isinstance(node, nodes.CallNode) and node.name in _FRAME_WRITERS)


def _is_unusual_global(node: nodes.Node) -> bool:
    return isinstance(node, nodes.GlobalVariableReadNode) and node.name not in (b"$stdin", b"$stdout", b"$stderr")


def _touches_variables(node: nodes.Node) -> bool:
    is_local = type(node).__name__.startswith("LocalVariable") and not isinstance(node, nodes.LocalVariableReadNode)
    return is_local or isinstance(node, nodes.BlockNode | nodes.LambdaNode)


def uses_block(node: nodes.Node) -> bool:
    return isinstance(node, nodes.YieldNode) or (isinstance(node, nodes.CallNode) and node.name == b"block_given?")
