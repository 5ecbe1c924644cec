"""Turns the rows of builtins.py into C: it picks those that suit the operands' hints, and adds their guards.

The likeliest rows are emitted inline. All the rows for a name also go into a shared, out-of-line function, which tries
each before it makes the real call.
"""

from functools import reduce
from operator import or_

from pyrope.extension.in_place.builtins import ARITHMETIC, OPERATOR, ROWS, Row
from pyrope.extension.in_place.tables import Tables
from pyrope.extension.in_place.values import Form, Hint, Value, c_list

NUMERIC = Hint.INTEGER | Hint.FLOAT | Hint.COMPUTED
NUMBER_OWNERS = (OPERATOR, "Integer", "Float", "Math.")


def rows_for(tables: Tables, name: bytes, count: int) -> list[Row]:
    return [row for row in ROWS.get((name.decode("latin-1"), count), []) if row.since <= tables.target.series]


def arithmetic_hint(operands: list[Value]) -> Hint:
    """What is unknown is taken for an Integer if it meets an Integer literal."""
    every = reduce(or_, (each.hint for each in operands))
    if operands[0].hint == Hint.OBJECT:
        return Hint.OBJECT
    if every & Hint.FLOAT:
        return Hint.FLOAT
    if every & Hint.COMPUTED or (every & Hint.UNKNOWN and not any(each.is_literal for each in operands)):
        return Hint.COMPUTED
    return every & (Hint.INTEGER | Hint.OBJECT)


def result_hint(name: bytes, rows: list[Row], operands: list[Value]) -> Hint:
    if name == b"<<":
        return Hint.INTEGER if operands[0].hint == Hint.INTEGER else Hint.UNKNOWN
    if len(operands) == 1 and rows[0].hint == ARITHMETIC:
        return operands[0].hint
    return arithmetic_hint(operands) if rows[0].hint == ARITHMETIC else rows[0].hint


def likeliest(name: bytes, rows: list[Row], operands: list[Value], hint: Hint) -> list[Row]:
    receiver, last = operands[0], operands[-1]
    if receiver.is_self or name == b"rand":
        return [row for row in rows if row.owner == ("Object" if receiver.is_self else "Random")]
    if name == b"<<" and receiver.hint != Hint.INTEGER and not receiver.hint & Hint.COMPUTED:
        rows = [row for row in rows if row.owner not in NUMBER_OWNERS] + rows[:1]
        return [row for row in rows if row.owner == "String"] if last.is_template else [rows[0], rows[-1]]
    if any(each.is_template or each.may_be_lent for each in operands) and name != b"[]" and name != b"[]=":
        textual = [row for row in rows if row.owner == "String"]
        if textual and rows[0].owner == OPERATOR:
            return textual if any(each.is_template for each in operands) else [rows[0], *textual]
    if name in (b"[]", b"[]=") and len(operands) > 1 and (operands[1].is_borrowed or operands[1].hint == Hint.OBJECT):
        return [row for row in rows if row.owner == "Hash"] or rows[:1]
    has_floats = bool(hint & (Hint.FLOAT | Hint.COMPUTED)) or any(each.form is Form.NUMBER for each in operands)
    has_floats |= any(each.hint & Hint.FLOAT for each in operands)
    on_numbers = [row for row in rows if row.takes is Form.NUMBER][:1]
    if on_numbers and has_floats:
        is_complete = len(operands) > 1 and on_numbers[0].owner in (OPERATOR, "Math.")
        return on_numbers if is_complete else [row for row in rows if row.owner in NUMBER_OWNERS][:2]
    return [rows[0], *[row for row in rows[1:] if row.owner == "Object" and len(operands) == 1]]


def condition(tables: Tables, row: Row, name: bytes, operands: list[Value], out: Value, site: str) -> str:
    """C that tries the row, and sets `out` if it is true."""
    receiver, text = operands[0], name.decode()
    needs = ((row.owner, text), *row.also_needs)
    match row.owner:
        case "operator":
            tables.operators |= {text, "=="} if text == "!=" else {text}
            test = "true"
        case "Object":
            test = f"is_built_in({site}, {receiver.tag})"
        case "Integer":
            test = f"FIXNUM_P({receiver.tag}) && {tables.intact(needs)}"
        case "Float":
            test = f"is_real({receiver.as_form(Form.NUMBER)}) && {tables.intact(needs)}"
        case owner if owner.endswith("."):
            test = f"{receiver.tag} == {tables.intact(needs)} && {receiver.tag}"
        case _:
            test = f"has_class({receiver.tag}, {tables.intact(needs)})"
    # To a row that wants only fixnums, a Float that is outside its box is just something else.
    is_whole = row.owner in NUMBER_OWNERS and not row.borrows
    given = [each.tag if is_whole and row.takes is Form.VALUE else each.as_form(row.takes) for each in operands]
    lent = "true" if any(each.is_borrowed for each in operands) else "false"
    if row.gives is out.form and not (row.lends and not out.may_be_lent):
        return f"({test} && {row.c.format(*given, out=out.c, lent=lent)})"
    made = Value("owned(made)" if row.lends and not out.may_be_lent else "made", form=row.gives)
    tried = row.c.format(*given, out="made", lent=lent)
    return f"({test} && ({{ {row.gives.value} made; {tried} && ({out.c} = {made.as_form(out.form)}, true); }}))"


def can_take(row: Row, operands: list[Value]) -> bool:
    """A test of numbers cannot succeed on a String, so it does no harm to a borrowed one."""
    harmless = row.owner in NUMBER_OWNERS
    return harmless or all(index in row.borrows for index, each in enumerate(operands) if each.is_borrowed)


def other_rows(tables: Tables, name: bytes, operands: list[Value], lends: bool) -> str | None:
    """A function of the site and the operands that tries each row, and gives Qundef if none applies."""
    rows = [row for row in rows_for(tables, name, len(operands) - 1) if can_take(row, operands)]
    if not rows:
        return None
    shape = "".join("b" if each.is_borrowed else "v" for each in operands)
    function = f"try_{name.hex()}_{shape}{'_lending' * lends}"
    if function not in tables.helpers:
        values = [Value(f"value{index}", may_be_lent=each.is_borrowed) for index, each in enumerate(operands)]
        numbers = [Value(f"operand({each.c})", form=Form.NUMBER) for each in values]
        out = Value("result", may_be_lent=lends)
        lines = [f"APART VALUE {function}(Site *site, {_parameters('VALUE', values)}) {{", "  VALUE result;"]
        for row in rows:
            given = numbers if row.takes is Form.NUMBER else values
            lines.append(f"  if {condition(tables, row, name, given, out, 'site')} return result;")
        tables.helpers[function] = "\n".join([*lines, "  return Qundef;", "}"])
    return function


def slow_call(tables: Tables, name: bytes, operands: list[Value], lends: bool) -> str:
    """A function of the site, `self` and the operands, none of them borrowed, that always gives the result."""
    shape = "".join(each.form.value[0] for each in operands)
    function = f"send_{name.hex()}_{shape}{'_lending' * lends}"
    if function not in tables.helpers:
        values = [Value(f"value{index}", form=each.form) for index, each in enumerate(operands)]
        parameters = ", ".join(f"{each.form.value} {each.c}" for each in values)
        boxes = [Value(f"box{index}") for index in range(len(values))]
        lines = [f"APART VALUE {function}(Site *site, VALUE self, {parameters}) {{"]
        lines += [f"  VALUE {box.c} = {each.as_form(Form.VALUE)};" for box, each in zip(boxes, values, strict=True)]
        if tried := other_rows(tables, name, boxes, lends):
            lines.append(f"  VALUE result = {tried}(site, {', '.join(each.c for each in boxes)});")
            lines.append("  if (result != Qundef) return result;")
        lines.append(f"  return send_from(site, self, {c_list([each.c for each in boxes])});")
        tables.helpers[function] = "\n".join([*lines, "}"])
    return function


def _parameters(c_type: str, values: list[Value]) -> str:
    return ", ".join(f"{c_type} {each.c}" for each in values)
