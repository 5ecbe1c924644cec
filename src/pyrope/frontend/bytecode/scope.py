"""The symbol table of one code: its parameters and local variables, and the register of each."""

from __future__ import annotations

from pyrope.abi.image_format import FIRST_LOCAL_REGISTER, NO_REGISTER


class Variable:
    """A register of the code `depth` levels out."""

    def __init__(self, depth: int, register: int) -> None:
        self.depth = depth
        self.register = register


class Scope:
    def __init__(self, kind: int, flags: int, outer: Scope | None) -> None:
        """`outer` is the scope whose variables this one sees: only a block or an `eval` has one."""
        self.kind = kind
        self.flags = flags
        self.outer = outer
        self.depth: int = 0 if outer is None else outer.depth + 1
        # The method, class body or file that this scope is part of.
        self.home: Scope = self if outer is None else outer.home
        # The parser does not count the body of a `for` or an `END` as a scope.
        self.shares_outer_locals = False
        self.uses_block = False
        self.names: list[bytes] = []
        self.registers: dict[bytes, int] = {}
        self.required = 0
        self.optional = 0
        self.rest = 0
        self.post = 0
        self.keywords = 0
        self.keyword_rest = 0
        self.block_register = NO_REGISTER
        self.keywords_required: list[int] = []

    def declare(self, name: bytes) -> int:
        """Adds a local. Of several with one name, as in `|_, _|`, the name finds the first."""
        register = self.first_temporary()
        self.names.append(name)
        if name not in self.registers:
            self.registers[name] = register
        return register

    def declare_missing(self, names: list[bytes]) -> None:
        for name in names:
            if name not in self.registers:
                self.declare(name)

    def first_temporary(self) -> int:
        return FIRST_LOCAL_REGISTER + len(self.names)

    def find(self, name: bytes, skipped: int) -> Variable | None:
        """The nearest variable of that name that is at least `skipped` of the parser's scopes away."""
        scope: Scope | None = self
        while scope is not None:
            if not scope.shares_outer_locals:
                register = scope.registers.get(name)
                if skipped <= 0 and register is not None:
                    return Variable(self.depth - scope.depth, register)
                skipped -= 1
            scope = scope.outer
        return None
