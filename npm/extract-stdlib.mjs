// Copies Ruby's standard library out of its WebAssembly build: node extract-stdlib.mjs OUTPUT_FOLDER
import { readFileSync } from "node:fs";
import { WASI } from "node:wasi";
import { RubyVM } from "@ruby/wasm-wasi";

const wasm = new URL("node_modules/@ruby/4.0-wasm-wasi/dist/ruby+stdlib.wasm", import.meta.url);
const module = await WebAssembly.compile(readFileSync(wasm));
const wasip1 = new WASI({ version: "preview1", returnOnExit: true, preopens: { "/output": process.argv[2] } });
const { vm } = await RubyVM.instantiateModule({ module, wasip1 });
vm.eval(`
  def copy(from, to)
    return File.binwrite(to, File.binread(from)) unless File.directory?(from)

    Dir.mkdir(to)
    Dir.each_child(from) { |name| copy("#{from}/#{name}", "#{to}/#{name}") unless name.end_with?(".gem") }
    Dir.rmdir(to) if Dir.empty?(to) # a wheel cannot hold an empty folder, and a checkout should be like what ships
  end
  copy("/usr/local/lib/ruby", "/output/ruby")
`);
