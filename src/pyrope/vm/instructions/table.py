"""The instruction table. An instruction's opcode is its position in INSTRUCTIONS.

The set is small. A construct that is rare, or slow in any case, is lowered to a `runtime_call` of Ruby in core/runtime
or to a `primitive`, which calls C. Operators are ordinary `send`s, which `fast_paths.py` speeds up.
"""

from pyrope.vm.instructions.definition import Definition, Flow, Kind

OUT, IN, MAYBE_IN, INS = Kind.OUT, Kind.IN, Kind.MAYBE_IN, Kind.INS
NUMBER, NAME, LABEL, CODE = Kind.NUMBER, Kind.NAME, Kind.LABEL, Kind.CODE

# The last len(keywords) of the arguments are those keywords' values. `flags` is a sum of CALL_ constants.
_ARGUMENTS = {"flags": NUMBER, "arguments": INS, "keywords": Kind.NAMES}

_VALUES = [
    Definition("move", "Copies a register.", {"dst": OUT, "source": IN}, "dst = source;"),
    Definition(
        "load_special",
        "`nil`, `false`, `true` or `undefined`, by its SPECIAL_ constant.",
        {"dst": OUT, "which": NUMBER},
        "dst = insn->cache;",
        cache="VALUE",
        link="insn->cache = special_value(given.which);",
        link_only=("which",),
    ),
    Definition("load_integer", "An Integer of 63 bits at most.", {"dst": OUT, "value": Kind.INTEGER}, "dst = value;"),
    Definition(
        "load_bignum",
        "A larger Integer, from hexadecimal digits with an optional `-`.",
        {"dst": OUT, "digits": Kind.TEXT},
        "dst = insn->cache;",
        cache="VALUE",
        link="insn->cache = code_retain(code, integer_from_hex(given.digits.bytes, given.digits.length));",
        link_only=("digits",),
    ),
    Definition(
        "load_float",
        "A Float, from its eight little-endian bytes.",
        {"dst": OUT, "bits": Kind.TEXT},
        "dst = insn->cache;",
        cache="VALUE",
        link="insn->cache = code_retain(code, float_from_bytes(given.bits.bytes));",
        link_only=("bits",),
    ),
    Definition("load_symbol", "A Symbol.", {"dst": OUT, "name": NAME}, "dst = name;"),
    Definition(
        "load_string",
        "A new, mutable String. If `is_chilled` is 1, `+string` copies it and its first change may warn.",
        {"dst": OUT, "text": Kind.TEXT, "encoding": Kind.ENCODING, "is_chilled": NUMBER},
        "dst = (VALUE)string_from_literal(insn->cache, is_chilled);",
        cache="String *",
        link="insn->cache = code_string(code, given.text, given.encoding);",
        link_only=("text", "encoding"),
    ),
    Definition(
        "load_frozen_string",
        "The one frozen String with these bytes and this encoding.",
        {"dst": OUT, "text": Kind.TEXT, "encoding": Kind.ENCODING},
        "dst = (VALUE)insn->cache;",
        cache="String *",
        link="insn->cache = code_string(code, given.text, given.encoding);",
        link_only=("text", "encoding"),
    ),
    Definition(
        "load_cached",
        "Loads what `store_cached` put into this code's numbered slot and jumps, or goes on if nothing has.",
        {"dst": OUT, "slot": NUMBER, "done": LABEL},
        "VALUE cached = code_cached(CODE, slot); if (cached != UNDEFINED) { dst = cached; JUMP(done); }",
    ),
    Definition(
        "store_cached",
        "Fills a slot of `load_cached`.",
        {"slot": NUMBER, "source": IN},
        "code_cache(CODE, slot, source);",
    ),
    Definition(
        "new_array", "An Array.", {"dst": OUT, "items": INS}, "dst = (VALUE)array_from(GATHER(items), items_count);"
    ),
    Definition(
        "new_hash",
        "A Hash, from keys and values in turn.",
        {"dst": OUT, "items": INS},
        "CALL(dst, hash_from(FRAME, GATHER(items), items_count));",
        unwinds=True,
    ),
    Definition(
        "new_range",
        "A Range; `exclusive` is 0 or 1.",
        {"dst": OUT, "first": IN, "last": IN, "exclusive": NUMBER},
        "CALL(dst, range_new(FRAME, first, last, exclusive));",
        unwinds=True,
    ),
    Definition(
        "stringify",
        "Makes a value fit to be a part of `interpolate`, by `to_s` if need be.",
        {"dst": OUT, "source": IN},
        "if (is_string(source)) dst = source; else CALL(dst, stringify(FRAME, source, &insn->cache));",
        unwinds=True,
        cache="CallCache",
    ),
    Definition(
        "interpolate",
        "A new String from parts, each a String or a result of `stringify`. `encoding` is the source file's.",
        {"dst": OUT, "encoding": Kind.ENCODING, "parts": INS},
        "CALL(dst, string_interpolate(FRAME, encoding, GATHER(parts), parts_count));",
        unwinds=True,
    ),
]

_VARIABLES = [
    Definition(
        "get_outer",
        "Reads a register of the code `depth` levels around this block.",
        {"dst": OUT, "depth": NUMBER, "index": NUMBER},
        "dst = environment_outer(ENVIRONMENT, depth)->registers[index];",
    ),
    Definition(
        "set_outer",
        "Writes one.",
        {"depth": NUMBER, "index": NUMBER, "source": IN},
        "environment_set(environment_outer(ENVIRONMENT, depth), index, source);",
    ),
    Definition(
        "get_ivar",
        "Reads an instance variable of `self`.",
        {"dst": OUT, "name": NAME},
        "dst = ivar_get_cached(SELF, name, &insn->cache);",
        cache="SlotCache",
    ),
    Definition(
        "set_ivar",
        "Writes one.",
        {"name": NAME, "source": IN},
        """if (ivar_can_write(SELF, &insn->cache)) slot_write((Object *)SELF, insn->cache.slot, source);
        else CHECK(ivar_set_slowly(FRAME, SELF, name, source, &insn->cache));""",
        unwinds=True,
        cache="SlotCache",
    ),
    Definition(
        "get_global",
        "Reads a global variable. The name includes the `$`.",
        {"dst": OUT, "name": NAME},
        "CALL(dst, global_get(FRAME, insn->cache));",
        unwinds=True,
        cache="Global *",
        link="insn->cache = global_named(given.name);",
        link_only=("name",),
    ),
    Definition(
        "set_global",
        "Writes one.",
        {"name": NAME, "source": IN},
        "CHECK(global_set(FRAME, insn->cache, source));",
        unwinds=True,
        cache="Global *",
        link="insn->cache = global_named(given.name);",
        link_only=("name",),
    ),
    Definition(
        "get_frame_local",
        "Reads `$~`, `$_` or the flip-flops' states, by its FRAME_ constant.",
        {"dst": OUT, "which": NUMBER},
        "dst = frame_local_get(ENVIRONMENT, which);",
    ),
    Definition(
        "set_frame_local",
        "Writes one, unchecked.",
        {"which": NUMBER, "source": IN},
        "frame_local_set(ENVIRONMENT, which, source);",
    ),
    Definition(
        "get_constant",
        "Looks a constant up from the lexical scope.",
        {"dst": OUT, "name": NAME},
        """if (constant_is_cached(&insn->cache, (VALUE)LEXICAL)) dst = insn->cache.value;
        else CALL(dst, constant_get_slowly(FRAME, LEXICAL, name, &insn->cache));""",
        unwinds=True,
        cache="ConstantCache",
    ),
    Definition(
        "get_scoped_constant",
        "`scope::name`, or `::name` with no scope.",
        {"dst": OUT, "scope": MAYBE_IN, "name": NAME},
        """if (constant_is_cached(&insn->cache, scope)) dst = insn->cache.value;
        else CALL(dst, scoped_constant_get_slowly(FRAME, scope, name, &insn->cache));""",
        unwinds=True,
        cache="ConstantCache",
    ),
    Definition(
        "set_constant",
        "`scope::name = source`, or with no scope an assignment in the lexical scope.",
        {"scope": MAYBE_IN, "name": NAME, "source": IN},
        "CHECK(constant_assign(FRAME, LEXICAL, scope, name, source));",
        unwinds=True,
        changes_scope=True,
    ),
    Definition(
        "lexical_scope",
        "The lexical scope as an internal object, for the `Runtime` helpers that need it.",
        {"dst": OUT},
        "dst = (VALUE)LEXICAL;",
    ),
]

_CALLS = [
    Definition(
        "send",
        "Calls a method. `block` holds a Proc or `nil`.",
        {"dst": OUT, "receiver": IN, "name": NAME, "block": MAYBE_IN, **_ARGUMENTS},
        """if (site_is_direct(&insn->cache, receiver, arguments_count))
          FOLLOW_ROUTE(&insn->cache, receiver, block);
        const VALUE *argv = GATHER(arguments);
        CALL(dst, call_site_indirectly(FRAME, &insn->cache, receiver, arguments_count, argv, block, SELF));""",
        unwinds=True,
        cache="CallSite",
        link="link_send(&insn->cache, given.name, given.flags, given.keywords, insn->block);",
        link_only=("name", "flags", "keywords"),
    ),
    Definition(
        "super",
        "Calls the next method after the running one. The front end passes the arguments and the block explicitly.",
        {"dst": OUT, "block": MAYBE_IN, **_ARGUMENTS},
        """Method *method = super_method(ENVIRONMENT, &insn->cache);
        if (LIKELY(method)) INVOKE(&method->callable, SELF, block, 0);
        CALL(dst, call_super(FRAME, ENVIRONMENT, &insn->cache, arguments_count, GATHER(arguments), block));""",
        unwinds=True,
        cache="CallSite",
        link="link_call_site(&insn->cache, NIL, given.flags, given.keywords);",
        link_only=("flags", "keywords"),
    ),
    Definition(
        "yield",
        "Calls the Proc in `block`, or raises LocalJumpError if it is `nil`.",
        {"dst": OUT, "block": IN, **_ARGUMENTS},
        """if (LIKELY(block != NIL && !(insn->cache.flags & CALL_COMPLEX))) INVOKE_PROC(block, NIL);
        CALL(dst, yield_site_slowly(FRAME, &insn->cache, block, arguments_count, GATHER(arguments)));""",
        unwinds=True,
        cache="CallSite",
        link="link_call_site(&insn->cache, NIL, given.flags, given.keywords);",
        link_only=("flags", "keywords"),
    ),
    Definition(
        "runtime_call",
        "Calls a singleton method of the core's hidden `Runtime` module.",
        {"dst": OUT, "name": NAME, "arguments": INS},
        """const VALUE runtime = runtime_module();
        if (site_is_direct(&insn->cache, runtime, arguments_count))
          INVOKE(&insn->cache.cache.method->callable, runtime, NIL, 0);
        CALL(dst, call_site_indirectly(FRAME, &insn->cache, runtime, arguments_count, GATHER(arguments), NIL, NIL));""",
        unwinds=True,
        cache="CallSite",
        link="link_call_site(&insn->cache, given.name, CALL_FUNCTIONAL, NULL);",
        link_only=("name",),
    ),
    Definition(
        "primitive",
        "Calls a primitive.",
        {"dst": OUT, "name": Kind.PRIMITIVE, "arguments": INS},
        "CALL(dst, name(FRAME, registers, insn->arguments));",
        unwinds=True,
    ),
    Definition(
        "make_block",
        "A Proc for a literal block; a lambda if `is_lambda` is 1. Native code may take over here, for the next call.",
        {"dst": OUT, "code": CODE, "is_lambda": NUMBER},
        """ENTER_NATIVE(insn->cache);
        if (ENVIRONMENT->header.type != TYPE_ENVIRONMENT) registers = frame_move_to_heap(FRAME)->registers;
        dst = (VALUE)proc_new(ENVIRONMENT, code, is_lambda);""",
        cache="NativeLoop",
        link="insn->cache = native_loop_entry(code, index);",
    ),
    Definition(
        "to_block",
        "Converts the operand of `&` to a Proc or `nil`.",
        {"dst": OUT, "source": IN},
        "if (source == NIL) dst = NIL; else CALL(dst, to_block(FRAME, source));",
        unwinds=True,
    ),
    Definition(
        "close_block",
        "Follows a call whose literal block contains `break`: from here on that `break` is a LocalJumpError.",
        {"block": IN},
        "proc_close((Proc *)block);",
    ),
]

_DEFINITIONS = [
    Definition(
        "define_method",
        "`def name`, or `def owner.name`. The result is the name.",
        {"dst": OUT, "owner": MAYBE_IN, "name": NAME, "code": CODE},
        "CALL(dst, define_method(FRAME, owner, name, code));",
        unwinds=True,
        changes_scope=True,
    ),
    Definition(
        "open_module",
        "Finds or makes the class or module `scope::name`, or the singleton class of `scope`, by its OPEN_ constant.",
        {"dst": OUT, "which": NUMBER, "scope": MAYBE_IN, "name": NAME, "superclass": MAYBE_IN},
        "CALL(dst, open_module(FRAME, LEXICAL, which, scope, name, superclass));",
        unwinds=True,
        changes_scope=True,
    ),
    Definition(
        "run_body",
        "Runs a class body with `module` as `self` and as the innermost lexical scope.",
        {"dst": OUT, "module": IN, "code": CODE},
        "CALL(dst, run_body(FRAME, LEXICAL, module, code));",
        unwinds=True,
        changes_scope=True,
    ),
]

_CONTROL = [
    Definition("jump", "Jumps.", {"target": LABEL}, "JUMP(target);", Flow.STOP),
    Definition(
        "branch_if", "Jumps on a true value.", {"test": IN, "target": LABEL}, "if (is_truthy(test)) JUMP(target);"
    ),
    Definition(
        "branch_unless",
        "Jumps on `nil` or `false`.",
        {"test": IN, "target": LABEL},
        "if (!is_truthy(test)) JUMP(target);",
    ),
    Definition("branch_nil", "Jumps on `nil`.", {"test": IN, "target": LABEL}, "if (test == NIL) JUMP(target);"),
    Definition(
        "branch_defined",
        "Jumps on anything but `undefined`.",
        {"test": IN, "target": LABEL},
        "if (test != UNDEFINED) JUMP(target);",
    ),
    Definition(
        "switch",
        "A hint: the next `count` tests are `===` of Integer or Symbol literals. The VM skips those that must fail.",
        {"subject": IN, "count": NUMBER, "slot": NUMBER},
        "if (UNLIKELY(!insn->cache.cases)) switch_prepare(CODE, insn);\n"
        "  long distance = switch_distance(&insn->cache, subject); if (distance) JUMP(distance);",
        cache="SwitchCache",
    ),
    Definition(
        "loop",
        "Heads a loop: takes signals and thread switches, and may enter native code.",
        {},
        "if (NEEDS_ATTENTION()) { CHECK(pay_attention(FRAME)); } ENTER_NATIVE(insn->cache);",
        unwinds=True,
        cache="NativeLoop",
        link="insn->cache = native_loop_entry(code, index);",
    ),
    Definition(
        "return",
        "Leaves this code, and runs no handler: the front end has laid the `ensure` bodies out before it.",
        {"source": IN},
        "RETURN(source);",
        Flow.STOP,
    ),
    Definition(
        "break",
        "`break` in a block. Unwinds to the call that the block is attached to, or out of a lambda.",
        {"source": IN},
        "CHECK(unwind_break(FRAME, source));",
        Flow.STOP,
        unwinds=True,
    ),
    Definition(
        "return_from_block",
        "`return` in a block or in `eval`. Unwinds out of the nearest lambda or method around it.",
        {"source": IN},
        "CHECK(unwind_return(FRAME, source));",
        Flow.STOP,
        unwinds=True,
    ),
    Definition(
        "rethrow",
        "Goes on unwinding with what a handler received.",
        {"source": IN},
        "CHECK(unwind_with(source));",
        Flow.STOP,
        unwinds=True,
    ),
]

_JOKES = [
    Definition(
        "answer",
        "The answer to life, the universe and everything.",
        {"dst": OUT},
        "dst = box_fixnum(42);",
        feature="joke",
    ),
    Definition(
        "bitblt",
        "A new String that spells the name out.",
        {"dst": OUT},
        'dst = (VALUE)string_new("bit of bacon, lettuce and tomato", 32, ENCODING_UTF8);',
        feature="joke",
    ),
]

INSTRUCTIONS: list[Definition] = [*_VALUES, *_VARIABLES, *_CALLS, *_DEFINITIONS, *_CONTROL, *_JOKES]
