// Runs a script in CRuby's WebAssembly build: node run-ruby.mjs SCRIPT.
// It sees its own folder, and CRuby's binaries in /cruby.
import { readFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { WASI } from "node:wasi";
import { RubyVM } from "@ruby/wasm-wasi";

const script = process.argv.at(-1);
const wasm = new URL("node_modules/@ruby/4.0-wasm-wasi/dist/ruby+stdlib.wasm", import.meta.url);
const module = await WebAssembly.compile(readFileSync(wasm));
const preopens = { "/scripts": dirname(script), "/cruby": fileURLToPath(new URL(".", wasm)) };
const wasip1 = new WASI({ version: "preview1", returnOnExit: true, preopens });
const args = ["ruby.wasm", "-EUTF-8", "--disable-gems", "-e_=0"];
const { vm } = await RubyVM.instantiateModule({ module, wasip1, args });
try {
  vm.eval(`load "/scripts/${basename(script)}"; $stdout.flush`);
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}
