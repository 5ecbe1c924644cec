# frozen_string_literal: true

# The last step of mkmf's Makefile. The arguments are the command that links a shared library.
#
# It runs that, checks that Pyrope has all the API that the library uses, and adds a section for `pyrope build`: the
# same code as one object, in which only the Init function is global.
require_relative "../c_extensions"

module Pyrope
  module CExtensions
    class Link
      API_NAME = /\A(rb|ruby|st|onig|onigenc)_|\AOnig/
      PARTS_OF_LIBC = %w[c m dl rt pthread util gcc gcc_s].freeze

      def initialize(command)
        @command = command
        @library = command[command.index("-o") + 1]
        @init = "Init_#{File.basename(@library, ".so")}"
        @object = "#{@library}.o"
      end

      def run
        system(*@command, exception: true)
        symbols = output("nm", "--dynamic", "--portability", @library).lines.to_h { it.split.first(2) }
        check_api(symbols.select { |_, kind| kind == "U" }.keys)
        add_object if symbols[@init] == "T"
        has_succeeded = true
      rescue SystemCallError, RuntimeError => error
        abort error.message
      ensure
        File.delete(*[@object, *(@library unless has_succeeded)].select { File.exist?(it) })
      end

      private

      def output(*command) = IO.popen(command, &:read)

      def check_api(undefined)
        lacking = undefined.grep(API_NAME).grep_v(/@/) - File.readlines("#{API}/symbols.txt", chomp: true)
        lacking -= symbols_of_dependencies if lacking.any?
        abort lacking.map { "Pyrope lacks #{it}" }.join("\n") if lacking.any?
      end

      def symbols_of_dependencies
        paths = output("ldd", @library).scan(%r{=> (/.*) \(}).flatten
        paths.flat_map { output("nm", "--dynamic", "--portability", "--defined-only", it).scan(/^\w+/) }
      end

      def add_object
        objects = @command.grep(/\.(o|obj|lo)\z/).select { File.file?(it) }
        system("ld", "-r", "-d", "--force-group-allocation", "-o", @object, *objects, "-(", *archives, "-)", exception: true)
        system("objcopy", "--strip-debug", "--keep-global-symbol=#{@init}", @object, exception: true)
        system("objcopy", "--add-section", "#{CExtensions.section}=#{@object}", @library, exception: true)
      end

      # The static libraries that the linker took in: those that are named by path, and each -l that is not a shared one.
      def archives
        shared = output("readelf", "--dynamic", @library).scan(/\(NEEDED\).*\[lib(.+?)(?:-[\d.]+)?\.so/).flatten
        names = @command.grep(/\A-l(?!:)/) { it[2..] } - shared - PARTS_OF_LIBC
        files = names.map { "lib#{it}.a" } + @command.grep(/\A-l:.*\.a\z/) { it[3..] }
        words = @command.flat_map { it.start_with?("-Wl,") ? it.split(",") : it }
        [*words.grep(/\.a\z/), *files.map { find_archive(it) }].select { File.file?(it) }.uniq
      end

      def find_archive(file)
        folders = @command.each_cons(2).filter_map { |word, following| word == "-L" ? following : word[/\A-L(.+)/, 1] }
        compiler = @command.take_while { !it.start_with?("-") }
        folders.map { File.join(it, file) }.find { File.file?(it) } || output(*compiler, "-print-file-name=#{file}").chomp
      end
    end
  end
end

Pyrope::CExtensions::Link.new(ARGV).run
