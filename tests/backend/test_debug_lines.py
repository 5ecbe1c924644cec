from pyrope.backend.debug_lines import pin_lines


def test_each_statement_keeps_its_ruby_line() -> None:
    source = ["int a;", '#line 3 "x.rb"', "void f() {", "  one();", "#line 7", "  two();", "  three();", "}", "int b;"]
    assert pin_lines("\n".join(source)).split("\n") == [
        *["int a;", '#line 3 "x.rb"', "void f() {", "#line 3", "  one();"],
        *["#line 7", "  two();", "#line 7", "  three();", "#line 7", "}", "int b;"],
    ]
