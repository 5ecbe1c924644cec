"""Reflection, Procs and Methods, exceptions, paths and files."""

from tools.fuzz.grammar import Rules, calls, joined, lines, listed, steps, words

_FILE_STEPS = """
    read($index!?) read($small,+"x") gets|readline|readlines($separator!?,$small?,chomp:$flag?) gets($small)
    getc|getbyte|readchar|readbyte|eof?|rewind|pos|lineno|size|flush|external_encoding|internal_encoding|binmode|close
    write|print|puts|<<|putc|ungetc|ungetbyte|syswrite($short!) puts|print($array) pos=|truncate|lineno=($small!)
    seek|sysseek($small,$count?) sysread|readpartial|read_nonblock($small) pread($small,$small) pwrite($short,$small)
    each_char|each_byte|each_line|each_codepoint(&$map) set_encoding($encoding,$encoding?)
"""

RULES: Rules = {
    "name": joined([*"aaAZ_1@@$?!=:é +[]", "::", "@@", "[]", "Text"], 3),
    "identifier": words("$name $name.to_sym"),
    "parameters": lambda grower: ",".join(
        part
        for part in words(f"a (b,*c) d=1 e=2 {grower.random.choice(['*f', '*'])} g h: i:3 **j &k")
        if grower.random.random() < 0.3
    ),
    "function": lines("""
        proc{|$parameters|locals(binding)}
        lambda{|$parameters|locals(binding)}
        Module.new{def self.m($parameters)=Cases.locals(binding)}.method(:m)
    """),
    "arguments": listed("$item", 4, "[]"),
    "keywords": words('{} {} {h:1} {h:1,i:2} {z:1} {"s"=>1}'),
    "value": words("$any $array $hash $string $number $range $time $record $set $regexp"),
    "error_class": words(
        "RuntimeError KeyError StopIteration NameError FrozenError SystemExit Errno::ENOENT Interrupt"
    ),
    "path": joined([*"////..ab*é ~", "..", ".rb", "//"], 6),
    "glob": joined([*"//..ab**?[]{},\\-!^Aé", "**/", "[a-c]", "{a,b}"], 5),
    "glob_flags": words("0 1 2 4 8 16 6 18"),
    "file_mode": words('"r" "r+" "r+" "w+" "a+" "rb" "rb+" "rt" "r:iso-8859-1:utf-8" "r:bom|utf-8" "w+:utf-16le"'),
    "file_step": steps(_FILE_STEPS),
}

TOPICS = {
    "reflection": calls(
        "Class.new",
        """const_get|const_defined?|const_source_location|class_variable_defined?|class_variable_get|instance_variable_get|
        instance_variable_defined?|remove_instance_variable|method_defined?|respond_to?|attr_accessor|attr_reader|
        instance_method|remove_method|undef_method|set_temporary_name|send($identifier!)
        const_set|class_variable_set|instance_variable_set($identifier!,1) alias_method($identifier!,:to_s)
        """,
    )
    + calls("$name.to_sym", "inspect|to_proc.inspect then{{it=>1}.inspect}")
    + calls("$value", "dup|clone|to_s|inspect|frozen? clone(freeze:$any) ==|eql?|<=>|===($value) then{Array(it)}")
    + calls("binding", "local_variable_defined?|local_variable_get($identifier!)")
    + words('"#{$value}#{$value}" case($value);in[_,*];1;in{a:};2;in(..0)|String;3;end'),
    "function": calls("$function", "call(*$arguments,**$keywords) call($arguments) arity|parameters")
    + words("""
        [$arguments].each(&$function) [$arguments].map(&$function) $hash.map(&$function) $function.curry($small?).arity
        Rows.new($arguments).map(&$function) ($function>>$function).call(*$arguments)
        $function.curry.call(*$arguments).class $function.to_proc.parameters(lambda:$flag)
    """),
    "exception": calls(
        "$error_class.new($any?)", "message|inspect|detailed_message ==($error_class.new) exception($any).message"
    )
    + calls("RuntimeError.new($string)", "inspect full_message|detailed_message(highlight:$flag) set_backtrace($any)")
    + words("raise($any,$any?,$any?) raise(KeyError,cause:$any) SystemCallError.new($any,$small?).message"),
    "path": calls(
        "File",
        """basename($path!,$path?) dirname($path!,$small?) extname|split|absolute_path?($path!)
        join($path!,$path?,$path?)
        absolute_path($path,"/"+$path) fnmatch?($glob,$path,$glob_flags) fnmatch?($glob,$glob,$glob_flags)""",
    )
    + calls(
        "Pathname.new($path)",
        """cleanpath($flag) parent|root?|each_filename|ascend|descend|extname|basename +|join|sub_ext($path!)
        relative_path_from|<=>(Pathname.new($path))""",
    ),
    "file": [
        f"with_file($string,$file_mode){{steps(it,{step},$file_step?,$file_step?)}}" for step in steps(_FILE_STEPS)
    ],
}
