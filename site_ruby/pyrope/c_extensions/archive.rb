# frozen_string_literal: true

# The last step of mkmf's Makefile for another target. The arguments are the command that would link a shared library.
#
# Nothing here could load one. So the file is an archive of that command's objects and static libraries, for `pyrope build`.
require "shellwords"

library = ARGV[ARGV.index("-o") + 1]
words = ARGV.flat_map { it.start_with?("-Wl,") ? it.split(",") : it } - ["-lruby-names"]
folders = words.each_cons(2).filter_map { |word, following| word == "-L" ? following : word[/\A-L(.+)/, 1] }
names = words.grep(/\A-l(:?)(.+\.a|[^:].*)\z/) { $1.empty? ? "lib#{$2}.a" : $2 }
searched = names.filter_map { |name| folders.map { File.join(it, name) }.find { File.file?(it) } }
given = words.grep(/\.(o|obj|lo|a)\z/).select { File.file?(it) }
exec(*ENV.fetch("AR").shellsplit, "qcSD", library, *(given | searched))
