"""What a piece of code reaches, and whether all of that is inside the file and the core's value classes.

Such code can change nothing but the objects that it is given, so it can run on copies of them.
"""

from dataclasses import dataclass, field

from pyrope.extension.outline import Outline
from pyrope.extension.target import Target
from pyrope.frontend.syntax import nodes

_OBJECT_METHODS = frozenset(
    b"""! != !~ == === <=> class clone dup eql? equal? freeze frozen? instance_of? is_a? itself kind_of? new nil? tap
    then to_enum enum_for to_s yield_self members with""".split()
)
_KERNEL_FUNCTIONS = frozenset(
    b"Array Complex Float Integer Rational String block_given? catch format lambda loop proc sprintf throw".split()
)
# These depend on the process, on fibers, or on a caller's variables.
_OUTSIDERS = frozenset(
    b"""binding crypt feed next_values peek peek_values rewind sample shuffle shuffle! source_location timeout timeout=
    all_symbols ruby2_keywords""".split()
)
_RAISES = (b"raise", b"fail")

# How the names of nodes start that reach the process, catch what would withdraw a call, or change definitions.
_OUTSIDE_NODES = (
    *("ClassVariable", "GlobalVariable", "XString", "InterpolatedXString", "Defined", "SourceFile", "Rescue"),
    *("MatchLastLine", "InterpolatedMatchLastLine"),
    *("DefNode", "ClassNode", "ModuleNode", "SingletonClass", "Alias", "Undef", "Constant", "PostExecution"),
)
_LOOPS = (nodes.WhileNode, nodes.UntilNode, nodes.ForNode, nodes.BlockNode, nodes.LambdaNode)
# The methods that syntax calls.
_IMPLIED: dict[type[nodes.Node], tuple[bytes, ...]] = {
    nodes.EmbeddedStatementsNode: (b"to_s",),
    nodes.EmbeddedVariableNode: (b"to_s",),
    nodes.ForNode: (b"each",),
    nodes.WhenNode: (b"===",),
    nodes.SplatNode: (b"to_a",),
    **dict.fromkeys((nodes.InNode, nodes.MatchPredicateNode, nodes.MatchRequiredNode), (b"===",)),
    **dict.fromkeys(
        (nodes.IndexOperatorWriteNode, nodes.IndexOrWriteNode, nodes.IndexAndWriteNode, nodes.IndexTargetNode),
        (b"[]", b"[]="),
    ),
}


@dataclass
class Uses:
    names: set[bytes] = field(default_factory=set)  # of methods and constants
    own_calls: set[bytes] = field(default_factory=set)  # with `self` or a constant as the receiver
    raises: list[nodes.CallNode] = field(default_factory=list)
    local_reads: set[bytes] = field(default_factory=set)
    has_loop: bool = False
    has_variables: bool = False
    has_super: bool = False
    takes_block: bool = False
    reaches_outside: bool = False


class Vocabulary:
    """The names that self-contained code may use."""

    def __init__(self, outline: Outline, target: Target) -> None:
        self.own_methods = outline.method_names()
        self.methods = self.own_methods | ((target.value_methods | _OBJECT_METHODS) - _OUTSIDERS)
        self.functions = self.own_methods | _KERNEL_FUNCTIONS | (self.methods - target.kernel_functions)
        self.constants = {path[-1] for path in outline.modules if path} | target.value_classes
        self.constants |= {constant.node.name for constant in outline.constants}
        self.value_classes = target.value_classes


def find_uses(roots: list[nodes.Node], vocabulary: Vocabulary) -> Uses:
    uses = Uses()
    pending = roots[::-1]
    while pending:
        node = pending.pop()
        if _is_raise(node, vocabulary):
            assert isinstance(node, nodes.CallNode)
            uses.raises.append(node)
            continue
        uses.reaches_outside |= _examine(node, uses, vocabulary)
        pending += reversed(node.child_nodes())
    return uses


def _is_raise(node: nodes.Node, vocabulary: Vocabulary) -> bool:
    """It may say anything, since only CRuby evaluates its arguments."""
    is_named = (
        isinstance(node, nodes.CallNode) and node.receiver is None and node.block is None and node.name in _RAISES
    )
    return is_named and vocabulary.own_methods.isdisjoint(_RAISES)


def _examine(node: nodes.Node, uses: Uses, vocabulary: Vocabulary) -> bool:
    """Notes what the node uses. True if that is outside."""
    kind = type(node).__name__
    uses.has_loop |= isinstance(node, _LOOPS)
    uses.has_variables |= kind.startswith("InstanceVariable")
    uses.has_super |= isinstance(node, nodes.SuperNode | nodes.ForwardingSuperNode)
    uses.takes_block |= isinstance(node, nodes.YieldNode | nodes.BlockParameterNode | nodes.ForwardingParameterNode)
    uses.names.update(_IMPLIED.get(type(node), ()))
    if operator := getattr(node, "binary_operator", None):
        uses.names.add(operator)
    if kind.startswith("LocalVariable"):
        uses.local_reads.add(getattr(node, "name"))  # noqa: B009 - each of these classes has its own
    match node:
        case nodes.CallNode():
            uses.takes_block |= node.name == b"block_given?"
            return _examine_call(node.receiver, node.name, uses, vocabulary)
        case nodes.CallTargetNode():
            return _examine_call(node.receiver, node.name, uses, vocabulary)
        case nodes.CallOperatorWriteNode() | nodes.CallOrWriteNode() | nodes.CallAndWriteNode():
            reading = _examine_call(node.receiver, node.read_name, uses, vocabulary)
            return reading | _examine_call(node.receiver, node.write_name, uses, vocabulary)
        case nodes.BlockArgumentNode(expression=nodes.SymbolNode(unescaped=name)):
            return _examine_call(node, name, uses, vocabulary)
        case nodes.ConstantReadNode(name=name) | nodes.ConstantPathNode(name=bytes(name)):
            uses.names.add(name)
            parent = getattr(node, "parent", None)
            is_of_core = isinstance(parent, nodes.ConstantReadNode) and parent.name in vocabulary.value_classes
            return not is_of_core and name not in vocabulary.constants
        case nodes.GlobalVariableReadNode(name=b"$~"):
            return False
    return kind.startswith(_OUTSIDE_NODES)


def _examine_call(receiver: nodes.Node | None, name: bytes, uses: Uses, vocabulary: Vocabulary) -> bool:
    uses.names.add(name)
    is_functional = receiver is None or isinstance(receiver, nodes.SelfNode)
    is_on_own_module = isinstance(receiver, nodes.ConstantReadNode) and receiver.name not in vocabulary.value_classes
    if (is_functional or is_on_own_module) and name in vocabulary.own_methods:
        uses.own_calls.add(name)
    return name not in (vocabulary.functions if is_functional else vocabulary.methods)
