"""The steps of the package's build, as a Ninja file. Paths are relative to the checkout."""

import io
import json
import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path

from ninja.ninja_syntax import Writer

from pyrope.abi import artifacts, native_manifest
from pyrope.packaging import capi_step, cruby_step, native_step, site_step, sources_step, third_party
from pyrope.packaging.primitive_step import GENERATED, PRIMITIVE_TABLE, RUNTIME, wrapper_of
from pyrope.toolchain import c_compiler
from pyrope.toolchain.files import write_if_changed
from pyrope.toolchain.reach import core_map
from pyrope.toolchain.targets import HOST
from pyrope.vm.primitives.declarations import declares_primitives, source_files

BUILD = third_party.BUILD

NODES = Path("src/pyrope/frontend/syntax/nodes.py")
OPCODES = Path("src/pyrope/frontend/bytecode/opcodes.py")
VM_FILES = [
    GENERATED / name
    for name in ("abi.h", "instructions.h", "handlers.inc", "linker.inc", "decoding.inc", "fast_paths.inc")
]
RUBY_WASM = third_party.RUBY_PACKAGE / "ruby+stdlib.wasm"
PRISM_SOURCE = GENERATED / "prism_wasm.c"
PRISM_HEADER = GENERATED / "prism_wasm.h"
PRISM_GLUE = RUNTIME / "prism/parser.c"
FRONT_END = GENERATED / "front_end.rb"
LIBRARY_TABLES = GENERATED / "libraries.rb"
CORE_UNITS = GENERATED / "core_units.c"
CORE_ENTRIES = GENERATED / "core_entries.c"
EMPTY_PROGRAM = GENERATED / "empty_program.c"
BARE_INTERPRETER = BUILD / "pyrope-ruby.bare"

INCLUDE_FLAGS = [f"-I{RUNTIME}", f"-I{GENERATED}", f"-isystem{third_party.VENDOR}"]
# Only an extension in C++ unwinds the C stack, and debuggers have tables of their own.
NO_UNWIND_TABLES = "-fno-asynchronous-unwind-tables -fno-unwind-tables"
RUNTIME_FLAGS = f"-O2 -g1 {NO_UNWIND_TABLES} -Wall -Wextra -Werror=implicit-function-declaration"
NATIVE_FLAGS = "-O2 -fwrapv -fstrict-aliasing -fno-stack-protector -fno-asynchronous-unwind-tables -Wall -Wextra"
EXPORT_C_API = "-rdynamic"  # everything else is hidden
KEEP_FOR_LOADED_CODE = "-Wl,--no-gc-sections"
PCRE2_FLAGS = (
    "-O2 -w -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DPCRE2_STATIC -DLINK_SIZE=4 -DSUPPORT_JIT -DSUPPORT_UNICODE"
    f" -DHAVE_BUILTIN_MUL_OVERFLOW {NO_UNWIND_TABLES}"
)
HASH_FLAGS = f"-O2 -w -fno-builtin -fno-sanitize=alignment {NO_UNWIND_TABLES}"
WASM_FLAGS = f"-O1 -w -include {RUNTIME}/prism/wasm_config.h"


def relative(product: Path) -> Path:
    return Path(os.path.relpath(product))


def object_of(source: Path) -> Path:
    # An archive knows its members by base name alone.
    parts = source.parts if source.is_relative_to(capi_step.SOURCES) else source.parts[1:]
    return BUILD / "objects" / f"{'-'.join(parts)}.o"


class Graph:
    def __init__(self, keep_going: bool) -> None:
        self.text = io.StringIO()
        self.writer = Writer(self.text, width=120)  # type: ignore[arg-type]  # its stub wrongly says str
        self.keep_going = keep_going
        self.runtime_files = source_files(RUNTIME)
        self.declaring_files = [path for path in self.runtime_files if declares_primitives(path.read_text("utf-8"))]
        self.generated_headers: list[Path] = []
        self.recipes: dict[Path, tuple[Path, str]] = {}  # for each object, its source and its flags
        self.generated_ruby = [FRONT_END, LIBRARY_TABLES]

    def render(self) -> str:
        self.define_rules()
        self.gather_third_party()
        tables = self.ask_cruby()
        self.generate_tables()
        prism = self.build_prism()
        pcre2 = [self.compile(source, PCRE2_FLAGS) for source in third_party.PCRE2_SOURCES]
        hashes = [
            self.compile(each, f"{HASH_FLAGS} {third_party.hash_renames(each)}") for each in third_party.HASH_SOURCES
        ]
        objects = [*prism, *pcre2, *hashes, *tables, *self.compile_runtime(), self.embed_core(), *self.compile_core()]
        self.map_core()
        self.link(objects, self.compile_capi())
        return self.text.getvalue()

    def define_rules(self) -> None:
        writer = self.writer
        writer.variable("builddir", str(BUILD))
        writer.variable("cc", _for_ninja(c_compiler.command()))
        writer.variable("python", _for_ninja([sys.executable]))
        writer.variable(
            "cflags",
            _for_ninja([*c_compiler.COMPILE_FLAGS, *c_compiler.processor_flags(HOST), "-fPIC", *INCLUDE_FLAGS]),
        )
        writer.variable("user_cflags", os.environ.get("CFLAGS", "").replace("$", "$$"))
        writer.rule(
            "python",
            "$python -m pyrope.packaging.step $depfile $out -- $module $arguments",
            description="$summary",
            deps="gcc",
            restat=True,
        )
        writer.rule(
            "compile",
            "$cc $cflags $flags $user_cflags -MMD -MF $out.d -c $in -o $out",
            description="Compiling $in",
            depfile="$out.d",
            deps="gcc",
        )
        writer.rule("archive", "rm -f $out && ar rcsD $out $in", description="Archiving the runtime")
        writer.rule("link", "$cc $user_cflags $flags $in -o $out $libraries", description="Linking $out")

    def edge(
        self,
        rule: str,
        outputs: Sequence[Path],
        inputs: Sequence[Path],
        after: Sequence[Path] = (),
        **variables: str,
    ) -> None:
        self.writer.build(_names(outputs), rule, _names(inputs), order_only=_names(after), variables=dict(variables))

    def run(
        self,
        summary: str,
        module: str,
        arguments: Sequence[Path | str],
        outputs: Sequence[Path],
        inputs: Sequence[Path] = (),
        after: Sequence[Path] = (),
    ) -> None:
        depfile = f"{BUILD / outputs[0].name}.d"
        words = _for_ninja([str(argument) for argument in arguments])
        self.edge("python", outputs, inputs, after, summary=summary, module=module, arguments=words, depfile=depfile)

    def compile(
        self, source: Path, flags: str = RUNTIME_FLAGS, extra_inputs: Sequence[Path] = (), headers: str = "headers"
    ) -> Path:
        output = object_of(source)
        self.recipes[output] = (wrapper_of(source) if source in self.declaring_files else source, flags)
        self.writer.build(
            [str(output)],
            "compile",
            [str(self.recipes[output][0])],
            implicit=_names(extra_inputs),
            order_only=[headers],
            variables={"flags": flags},
        )
        return output

    def gather_third_party(self) -> None:
        module = "pyrope.packaging.third_party"
        headers = [third_party.VENDOR / "pcre2.h", third_party.VENDOR / "wasm-rt.h"]
        outputs = [*headers, *third_party.WASM_RUNTIME, *third_party.PCRE2_SOURCES]
        self.run("Gathering PCRE2 and wasm2c's runtime", module, ["python"], outputs)
        texts = [Path("LICENSE"), *sorted(Path("licences").iterdir())]
        copies = [relative(artifacts.LICENCES / text.name) for text in texts]
        self.run("Installing the licences", module, ["licences", *texts], copies, texts)
        wasm = third_party.PRISM_WASM
        self.run("Fetching Prism and CRuby", module, ["npm"], [wasm, RUBY_WASM], third_party.NPM_FILES)
        hashes = [third_party.HASH_HEADER, *third_party.HASH_SOURCES]
        self.run("Gathering the digests' algorithms", module, ["hashes"], hashes, third_party.NPM_FILES, after=[wasm])
        translator = "pyrope.packaging.prism_source"
        self.run("Translating Prism to C", translator, [wasm, PRISM_SOURCE], [PRISM_SOURCE, PRISM_HEADER], [wasm])
        library = [BUILD / "stdlib.stamp"]
        inputs = [third_party.EXTRACTOR, *third_party.NPM_FILES]
        self.run("Extracting the standard library", module, ["stdlib"], library, inputs, after=[wasm])
        site = sorted(site_step.SOURCES.rglob("*.rb"))
        stamps = [BUILD / "site.stamp"]
        self.run("Completing the standard library", site_step.__name__, site, stamps, [*site, library[0]])
        self.generated_headers += [*headers, PRISM_HEADER]

    def ask_cruby(self) -> list[Path]:
        """Runs the scripts in tables/. Returns the objects of those that print a C file."""
        objects = []
        for script in cruby_step.scripts():
            output = GENERATED / script.stem
            inputs = [*cruby_step.sources_of(script), cruby_step.RUNNER, RUBY_WASM]
            self.run(f"Asking CRuby for {output.name}", cruby_step.__name__, [script, output], [output], inputs)
            if output.suffix == ".h":
                self.generated_headers.append(output)
            elif output.suffix == ".rb":
                self.generated_ruby.append(output)
            elif output.suffix == ".c":
                objects.append(self.compile(output))
        return objects

    def generate_tables(self) -> None:
        arguments = [third_party.PRISM_PACKAGE, NODES]
        self.run(
            "Generating syntax nodes", "pyrope.packaging.syntax_nodes", arguments, [NODES], [third_party.PRISM_WASM]
        )
        self.run("Generating opcodes", "pyrope.vm.generate.opcodes", [OPCODES], [OPCODES])
        self.run(
            "Generating the VM", "pyrope.vm.generate.handlers", [GENERATED], VM_FILES, [relative(artifacts.PRIMITIVES)]
        )
        self.generated_headers += VM_FILES
        endless_code = GENERATED / "endless_code.inc"
        self.run("Listing the core's endless code", "pyrope.vm.generate.endless_code", [endless_code], [endless_code])
        self.generated_headers.append(endless_code)
        messages = GENERATED / "glibc_messages.inc"
        self.run("Asking glibc for its messages", "pyrope.packaging.messages_step", [messages], [messages])
        self.generated_headers.append(messages)
        self.edge("phony", [Path("headers")], self.generated_headers)

    def build_prism(self) -> list[Path]:
        objects = [self.compile(source, WASM_FLAGS) for source in [PRISM_SOURCE, *third_party.WASM_RUNTIME]]
        objects.append(self.compile(PRISM_GLUE))
        whole = [*objects, object_of(RUNTIME / "platform/memory.c")]
        self.edge("link", [relative(artifacts.PRISM_LIBRARY)], whole, flags="-shared -s", libraries="-lm")
        self.edge("phony", [Path("front-end")], [relative(artifacts.PRISM_LIBRARY), NODES, OPCODES])
        return objects

    def compile_runtime(self) -> list[Path]:
        outputs = [relative(artifacts.PRIMITIVES), PRIMITIVE_TABLE, *map(wrapper_of, self.declaring_files)]
        self.run("Reading the primitives", "pyrope.packaging.primitive_step", [], outputs, self.declaring_files)
        sources = [
            path
            for path in self.runtime_files
            if (path.suffix == ".c" or path in self.declaring_files) and path != PRISM_GLUE
        ]
        return [self.compile(source) for source in [*sources, PRIMITIVE_TABLE]]

    def embed_core(self) -> Path:
        sources = sorted([*Path("core").rglob("*.rb"), Path("core/load_order.txt"), *Path("lib").rglob("*.rb")])
        self.run(
            "Translating the front end", "pyrope.frontend.selfhost", [FRONT_END], [FRONT_END], _front_end_sources()
        )
        self.run("Listing the libraries", "pyrope.packaging.library_tables", [LIBRARY_TABLES], [LIBRARY_TABLES])
        sources += self.generated_ruby
        arguments: list[Path | str] = [CORE_UNITS, *self.generated_ruby]
        if self.keep_going:
            arguments.append("--keep-going")
        # The list's length makes a removed file change the command, and so rerun the step.
        arguments.append(f"--count={len(sources)}")
        outputs = [CORE_UNITS, CORE_UNITS.with_suffix(".bin"), relative(artifacts.CORE_MANIFEST)]
        inputs = [*sources, Path("front-end"), relative(artifacts.PRIMITIVES)]
        self.run("Lowering the core library", "pyrope.packaging.core_step", arguments, outputs, inputs)
        return self.compile(CORE_UNITS, extra_inputs=outputs[1:2])

    def compile_core(self) -> list[Path]:
        sources = native_step.outputs(GENERATED)
        is_skipped = bool(os.environ.get("PYROPE_QUICK_BUILD"))
        inputs = (
            []
            if is_skipped
            else [CORE_UNITS.with_suffix(".bin"), native_step.SELECTION, relative(artifacts.PRIMITIVES)]
        )
        manifests = [native_manifest.PATH, native_manifest.ROWS_PATH, native_manifest.ENTRIES_PATH]
        outputs = [*sources, *map(relative, manifests)]
        arguments: list[Path | str] = [GENERATED, *["--none"] * is_skipped]
        self.run("Optimizing the core library", "pyrope.packaging.native_step", arguments, outputs, inputs)
        self.run(
            "Listing the core's native code",
            "pyrope.packaging.entry_step",
            [CORE_ENTRIES],
            [CORE_ENTRIES],
            outputs[-1:],
        )
        return [self.compile(source, NATIVE_FLAGS) for source in [*sources, CORE_ENTRIES]]

    def map_core(self) -> None:
        inputs = [CORE_UNITS.with_suffix(".bin"), relative(artifacts.PRIMITIVES), *self.runtime_files]
        self.run(
            "Mapping what the core can reach", "pyrope.packaging.reach_step", [], [relative(core_map.PATH)], inputs
        )

    def compile_capi(self) -> list[Path]:
        c_files, ruby_files = capi_step.sources(".c"), capi_step.sources(".rb")
        inputs = [*c_files, *ruby_files, *capi_step.sources(".h")]
        count = f"--count={len(inputs)}"
        products = [*capi_step.installed_headers(), artifacts.CAPI_SYMBOLS, artifacts.CAPI_DIGEST]
        outputs = [capi_step.FORWARDERS, capi_step.NAMES, *map(relative, products)]
        self.run("Declaring the C API", capi_step.__name__, ["declarations", count], outputs, inputs)
        self.edge("phony", [Path("capi-headers")], [Path("headers"), *outputs])
        units = [capi_step.UNITS, capi_step.UNITS.with_suffix(".bin")]
        inputs = [*ruby_files, Path("front-end"), relative(artifacts.PRIMITIVES)]
        self.run("Lowering the C API's Ruby", capi_step.__name__, ["ruby", count], units, inputs)
        self.edge("archive", [relative(artifacts.CAPI_NAMES)], [self.compile(capi_step.NAMES, "-w -fno-sanitize=all")])
        flags = f"{RUNTIME_FLAGS} -DPYROPE_BUILDING_CAPI -I{capi_step.SOURCES} -I{relative(artifacts.CAPI_INCLUDE)}"
        flags += " -fasynchronous-unwind-tables"
        objects = [self.compile(source, flags, headers="capi-headers") for source in [*c_files, capi_step.FORWARDERS]]
        return [*objects, self.compile(capi_step.UNITS, extra_inputs=units[1:])]

    def ship_sources(self, library: Path, members: list[Path]) -> None:
        """Another target's runtime has the same members. Its headers must come before the installed copies of them."""
        includes = [flag.replace("-I", "-iquote") for flag in INCLUDE_FLAGS]
        recipe = {str(source): [*includes, *flags.split()] for source, flags in map(self.recipes.__getitem__, members)}
        write_if_changed(sources_step.RECIPE_FILE, json.dumps(recipe))
        outputs = [relative(artifacts.RUNTIME_SOURCES)]
        self.run("Packing the runtime's sources", sources_step.__name__, outputs, outputs, [library])

    def link(self, objects: list[Path], capi: list[Path]) -> None:
        """A binary takes the C API from the archive only if it has an extension. The interpreter exports all of it."""
        library = relative(artifacts.RUNTIME_LIBRARY)
        self.edge("archive", [library], [*objects, *capi])
        self.ship_sources(library, [*objects, *capi])
        tolerance = ["-Wl,--warn-unresolved-symbols"] if self.keep_going else []
        self.edge(
            "link",
            [BARE_INTERPRETER],
            [self.compile(EMPTY_PROGRAM), *map(object_of, sorted((RUNTIME / "native").glob("*.c"))), *capi, library],
            flags=_for_ninja([*c_compiler.EXECUTABLE_FLAGS, EXPORT_C_API, KEEP_FOR_LOADED_CODE, *tolerance]),
            libraries=_for_ninja(c_compiler.SYSTEM_LIBRARIES),
        )
        ends = [BARE_INTERPRETER, relative(artifacts.INTERPRETER)]
        self.run("Saving the booted heap", "pyrope.packaging.heap_step", ends, ends[1:], ends[:1])
        headers = [path for path in self.runtime_files if path.suffix == ".h"]
        headers += [path for path in self.generated_headers if path in VM_FILES[:2]]
        self.run("Installing headers", "pyrope.packaging.header_step", headers, [BUILD / "headers.stamp"], headers)


def _front_end_sources() -> list[Path]:
    return sorted({NODES, OPCODES, *NODES.parent.rglob("*.py"), *OPCODES.parent.rglob("*.py")})


def _names(paths: Sequence[Path]) -> list[str]:
    return [str(path) for path in paths]


def _for_ninja(words: list[str]) -> str:
    return shlex.join(words).replace("$", "$$")
