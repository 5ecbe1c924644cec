"""The C for a function's side exits. Each stores its live values in an array, and all share one call of the runtime.

Values are stored from the newest to the oldest, so exits with the same older values share a tail of stores.
"""

from dataclasses import dataclass, field

from pyrope.backend import exit_script, text
from pyrope.backend.numbering import Numbering
from pyrope.optimizer.ssa.constants import Constant
from pyrope.optimizer.ssa.graph import END_OF_REGION, Exit, Value
from pyrope.optimizer.ssa.types import Representation


@dataclass
class _Tail:
    """Stores one value, and goes on to the tail that it was made from."""

    label: str
    longer: "dict[Value, _Tail]" = field(default_factory=dict)
    is_entered: bool = False


class Exits:
    def __init__(self, numbering: Numbering, names: dict[Value, str]) -> None:
        self.numbering = numbering
        self.names = names
        self.age = {value: index for index, value in enumerate(names)}
        self.root = _Tail("leave")
        self.tail_count = 0
        self.width = 1
        self.reasons: dict[str, str] = {}
        self.stubs: dict[tuple[bytes, str], str] = {}

    def label(self, exit_: Exit) -> str:
        live = sorted({value for value in exit_.values if not isinstance(value, Constant)}, key=self.age.__getitem__)
        tail = self.root
        for value in live:
            if value not in tail.longer:
                self.tail_count += 1
                tail.longer[value] = _Tail(f"keep_{self.tail_count}")
            tail = tail.longer[value]
        tail.is_entered = True
        self.width = max(self.width, len(live))
        script = self._script(exit_, {value: index for index, value in enumerate(live)})
        name = self.stubs.setdefault((script, tail.label), f"exit_{len(self.stubs)}")
        self.reasons[name] = exit_.reason
        return name

    def _script(self, exit_: Exit, positions: dict[Value, int]) -> bytes:
        return exit_script.encode(self.numbering, exit_, positions)

    def lines(self, leave: str) -> list[str]:
        if not self.stubs:
            return []
        # A named array, unlike a literal, leaves the binary along with its function.
        scripts = text.string_literal(b"".join(script for script, _ in self.stubs))
        lines, offset = [f"  static const char scripts[] __attribute__((aligned(1))) = {scripts};"], 0
        for (script, label), name in self.stubs.items():
            setting = f"script = scripts + {offset};"
            offset += len(script)
            coldness = "" if self.reasons[name] == END_OF_REGION else " COLD_LABEL;"
            lines.append(f"{name}:{coldness} {setting} goto {label}; {text.comment(self.reasons[name])}")
        ordered: list[str] = []
        # Each tail comes after those that lead to it, and right after the last of them.
        pending = [(self.root, f"return {leave};", -1)]
        while pending:
            tail, statement, depth = pending.pop()
            is_target = tail.is_entered or len(tail.longer) > 1
            ordered.append(f"{tail.label}: {statement}" if is_target else f"  {statement}")
            for number, (value, longer) in reversed(list(enumerate(tail.longer.items()))):
                onward = f" goto {tail.label};" if number else ""
                pending.append((longer, f"live[{depth + 1}] = {self._bits(value)};{onward}", depth + 1))
        return lines + ordered[::-1]

    def _bits(self, value: Value) -> str:
        return (
            f"float_bits({self.names[value]})"
            if value.type.representation is Representation.FLOAT
            else self.names[value]
        )
