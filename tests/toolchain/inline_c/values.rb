# primitives: true
def long(value) = Primitive.cexpr!("LONG2NUM(NUM2LONG(value))")
def unsigned_long(value) = Primitive.cexpr!("ULONG2NUM(NUM2ULONG(value))")
def int(value) = Primitive.cexpr!("INT2NUM(NUM2INT(value))")
def double(value) = Primitive.cexpr!("DBL2NUM(NUM2DBL(value))")
def truth(value) = Primitive.cexpr!("RBOOL(RTEST(value))")
def kinds(value) = Primitive.cexpr!("INT2FIX(FIXNUM_P(value) + 2 * RB_FLOAT_TYPE_P(value) + 4 * SYMBOL_P(value))")
def tail(text) = Primitive.cexpr!("rb_str_new(RSTRING_PTR(text) + 1, RSTRING_LEN(text) - 1)")
def c_length(text) = Primitive.cexpr!("LONG2NUM(strlen(StringValueCStr(text)))")
def terminated?(text) = Primitive.cexpr!("RBOOL(!RSTRING_PTR(text)[RSTRING_LEN(text)])")
def uncopied?(text) = Primitive.cexpr!("RBOOL(StringValueCStr(text) == RSTRING_PTR(text))")
def capitalize(text) = Primitive.cstmt!("rb_str_modify(text); RSTRING_PTR(text)[0] &= ~32; return text;")
def store(list, index) = Primitive.cstmt!("rb_ary_store(list, NUM2LONG(index), Qfalse); return list;")
def between(value) = Primitive.cexpr!('rb_funcall(value, rb_intern("between?"), 2, INT2FIX(1), INT2FIX(3))')
def nothing = Primitive.cstmt!("(void)self; // no result")

def reversed(list)
  count = :unused
  Primitive.cstmt! <<~C
    VALUE result = rb_ary_new();
    for (long count = RARRAY_LEN(list); count > 0; count--) rb_ary_push(result, rb_ary_entry(list, count - 1));
    return result;
  C
end

def scaled(list, factor)
  long = :a_keyword_of_c
  list.map { |item| Primitive.cexpr!("LONG2NUM((long)NUM2DBL(item) * NUM2LONG(factor))") }
end

def show(*values)
  results = values.map do |value|
    yield value
  rescue => error
    error.class
  end
  p results
end

show(1, -2**62, 2**62, -2**63, 2**63, 1.9, nil, false, "1") { long(it) }
show(2**64 - 1, 2**64, -1) { unsigned_long(it) }
show(2**31 - 1, 2**31) { int(it) }
show(1, 1e300, 2**70, nil, false) { double(it) }
show(nil, false, true, 0) { truth(it) }
show(1, 1e300, :a, false) { kinds(it) }
show("a\0b", "", false) { tail(it) }
show("abc", "a\0b", 1) { c_length(it) }
show(+"word", "word".freeze, +"word") { capitalize(it) }
show([[1], 2], [[1], -2], [[1].freeze, 0], [nil, 0]) { |list, index| store(list, index) }
show(2, 4, nil) { between(it) }
show([1, false, nil], "list") { reversed(it) }
p nothing, scaled([1.5, 2], 3)
p Primitive.cconst!('rb_utf8_str_new_cstr("é??/\\\\")'), Primitive.cconst!('ID2SYM(rb_intern("name"))')
long_text = "x" * 200
show("", "8 bytes!", long_text[0, 150], long_text.dup.freeze) { terminated?(it) && uncopied?(it) }
p long_text.count("x")
