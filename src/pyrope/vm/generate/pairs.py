"""Generates the VM's superinstructions for an instruction that only fetches a value, and the one after it.

Each does the fetch and then goes straight to the next instruction's handler, which saves an indirect jump. If the fetch
misses its cache it goes to the first instruction's own handler.
"""

from typing import NamedTuple

from pyrope.vm.generate.fast_paths import COUNTED_LIMIT, Variant
from pyrope.vm.instructions.fast_paths import groups


class Fetch(NamedTuple):
    label: str  # of its own handler
    instruction: str
    value: str
    guard: str = "true"


# These have the same linked form as `load_integer`.
LOADS = ["load_special", "load_bignum", "load_float", "load_symbol", "load_frozen_string"]

_FETCHES = [
    Fetch("do_move", "move", "REGISTER(insn->source)"),
    Fetch("do_load_integer", "load_integer", "insn->value"),
    Fetch("do_get_near", "get_outer", "ENVIRONMENT->callee->outer->registers[insn->index]"),
    Fetch(
        "do_get_ivar",
        "get_ivar",
        "slot_read((Object *)SELF, insn->cache.slot)",
        "insn->cache.key == dispatch_key(SELF)",
    ),
    Fetch(
        "do_get_constant",
        "get_constant",
        "insn->cache.value",
        "constant_is_cached(&insn->cache, (VALUE)LEXICAL)",
    ),
]


def _fast(name: str, ending: str = "") -> str:
    return f"fast_{list(groups()).index(name)}{ending}"


_FOLLOWERS = [
    *(fetch.label for fetch in _FETCHES),
    *(f"do_send_{count}" for count in range(COUNTED_LIMIT)),
    *[
        "do_return",
        "do_branch_if",
        "do_branch_unless",
        "do_set_ivar",
        "do_set_near",
        "do_get_scoped_constant",
        "do_make_block",
        "do_yield_1",
        "do_runtime_call",
    ],
    *map(_fast, ["[]", "[]=", "+", "-", "<<"]),
    *(_fast(name, f"_{branch}") for name in ["==", "==="] for branch in ["branch_if", "branch_unless"]),
    *["do_query_is_a_branch_if", "do_query_is_a_branch_unless", "do_query_responds_branch_unless", "do_jump"],
]


def _lines(fetch: Fetch) -> list[str]:
    return [
        f"const struct insn_{fetch.instruction} *insn = (const void *)pc;",
        *[f"if (UNLIKELY(!({fetch.guard}))) goto {fetch.label};"] * (fetch.guard != "true"),
        f"REGISTER(insn->dst) = {fetch.value};",
        "pc += sizeof *insn;",
    ]


def variants() -> list[Variant]:
    """They start with the handlers of a `get_outer` and a `set_outer` of depth 1."""
    pairs = [
        Variant(f"{fetch.label}_then_{follower}", [*_lines(fetch), f"goto {follower};"])
        for fetch in _FETCHES
        for follower in _FOLLOWERS
    ]
    near = next(fetch for fetch in _FETCHES if fetch.instruction == "get_outer")
    store = [
        "const struct insn_set_outer *insn = (const void *)pc;",
        "environment_set(ENVIRONMENT->callee->outer, insn->index, REGISTER(insn->source));",
        "JUMP(sizeof *insn);",
    ]
    return [Variant(near.label, [*_lines(near), "JUMP_TO(pc);"]), Variant("do_set_near", store), *pairs]


def tables() -> list[str]:
    """By handler: where a fetch's pairs start, and a follower's place among them, from 1."""
    starts = (f"[HANDLER_{each.label}] = HANDLER_{each.label}_then_{_FOLLOWERS[0]}" for each in _FETCHES)
    places = (f"[HANDLER_{label}] = {place}" for place, label in enumerate(_FOLLOWERS, 1))
    same = " && ".join(
        f"sizeof(struct insn_{name}) == sizeof(struct insn_load_integer)"
        f" && offsetof(struct insn_{name}, dst) == offsetof(struct insn_load_integer, dst)"
        for name in LOADS
    )
    return [
        f"#define PAIR_STARTS {', '.join(starts)}",
        f"#define PAIR_PLACES {', '.join(places)}",
        f"#define LOAD_CASES {' '.join(f'case OPCODE_{name}:' for name in LOADS)}",
        f'_Static_assert({same}, "the loads share a handler");',
    ]
