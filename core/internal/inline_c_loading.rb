# autoload: Internal::InlineCLibraries
module Internal
  # Has the compiler build a file's inline C as a shared library, which it caches, and loads that.
  module InlineCLibraries
    def self.load(image, path)
      raise LoadError, "#{path} has inline C, so it must be built into the program" if Embedded.any?

      command = [*Installation.python_module("pyrope.toolchain.inline_c"), path]
      status = nil
      # The thread keeps the program's own `$?` as it was.
      output = Thread.new { exchange(command, image).tap { status = $? } }.value
      raise LoadError, output.empty? ? "cannot compile the inline C of #{path}" : output unless status.success?

      problem = Primitive.snippets_load(output)
      raise LoadError, "#{path}: #{problem}; name C libraries in LDFLAGS" if problem
    end

    def self.exchange(command, image)
      IO.popen(command, "r+b") do |compiler|
        compiler.write(image)
        compiler.close_write
        compiler.read.force_encoding(Encoding::UTF_8)
      end
    end
  end
end
