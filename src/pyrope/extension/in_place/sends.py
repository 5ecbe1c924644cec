"""Translates `send`, `__send__` and `public_send`.

An inline cache on the class and the name selects among direct calls of the file's methods, and otherwise a thunk makes
the call. definitions.py has already ruled out a name that could be that of a method which reads its caller's frame.
"""

from dataclasses import replace

from pyrope.extension.in_place import calls, costs, own_calls
from pyrope.extension.in_place.builder import Builder, Use
from pyrope.extension.in_place.tables import Site, Thunk
from pyrope.extension.in_place.values import Hint, UnsupportedError, Value, c_list

_MOST_CANDIDATES = 32


def send_by_name(b: Builder, call: calls.Call, use: Use) -> Value:
    """It may reach those of the file's methods that nothing calls directly, or that a Symbol names."""
    if not call.arguments or call.keywords:
        raise UnsupportedError("it calls a method by a computed name")
    receiver, name, *arguments = (Value(b.box(each), each.hint) for each in [call.receiver, *call.arguments])
    inner, definitions = replace(call, receiver=receiver, arguments=arguments), b.tables.definitions
    candidates = [
        each
        for methods in b.tables.callable.values()
        for each in methods
        if (each.node.name not in definitions.called or each.node.name in definitions.symbols)
        and each.node.name != b"initialize"
        and own_calls.bind(each, inner) is not None
    ][:_MOST_CANDIDATES]
    names = [calls.operand_name(index) for index in range(len(arguments) + 2)]
    listed = b", ".join(names[1:])
    text = b"%b%b(%b)" % (b"self." if call.kind == "functional" else names[0] + b".", call.name, listed)
    method = b.place.frame.method
    thunk = b.tables.thunk(Thunk(method, b.line_of(call.node), tuple(names), text))
    site = b.tables.site(Site(thunk, b.tables.name_index(call.name), len(arguments), "sent", tuple(candidates), method))
    done = b.target_for(call.node, use)
    target = b.temporary("int", f"target_by_name({site}, {receiver.c}, {name.c})")
    for number, each in enumerate(candidates):
        with b.guarded(f"if ({target} == TARGET_OWN + {number})"), b.weighted(1 / len(candidates)):
            b.earn(costs.CORE_METHOD)
            value = own_calls.call(b, inner, each, use, is_only=False)
            b.jump(done, replace(value, hint=b.tables.hint(("return", each.index))))
    with b.weighted(0 if candidates else 1):
        b.pay(costs.THUNK, f"`{call.name.decode()}`")
    operands = c_list([each.c for each in (receiver, name, *arguments)])
    b.jump(
        done, b.compute(f"run_thunk({site}, {b.receiver().c}, {operands})", Hint.NONE if candidates else Hint.UNKNOWN)
    )
    return b.arrive(done)
