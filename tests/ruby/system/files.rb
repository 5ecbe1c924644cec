def failure
  yield
rescue StandardError => error
  puts "#{error.class}: #{error.message}"
end

root = "/tmp/pyrope-files-#{Process.pid}"
Dir.mkdir(root)
Dir.chdir(root) do
  File.write("text", "one\ntwo\r\n\n\nthrée")
  p File.readlines("text"), File.readlines("text", chomp: true), File.readlines("text", "")
  p File.read("text", 3, 4), File.size("text"), File.read("text", mode: "rt")
  File.open("text", "r+") do |file|
    p file.gets, file.lineno, file.pos, file.getc
    file.write("W")
    file.rewind
    p file.read(7), file.eof?
    file.seek(-3, :END)
    p file.gets(1), file.read, file.read(1), file.gets
    file.ungetc("z")
    p file.readchar
    failure { file.readchar }
  end

  File.binwrite("marked", "\xFF\xFEh\0i\0")
  p File.read("marked", mode: "rb:bom|utf-8:utf-8")
  failure { File.open("missing") }
  failure { File.open("text", "q") }
  failure { File.open("text") { |file| file.write("x") } }
  failure { File.open("text", &:itself).read }

  Dir.mkdir("a")
  Dir.mkdir("a/b")
  %w[a/one.rb a/b/two.rb a/.hidden.rb].each { |name| File.write(name, "") }
  File.symlink("a/b", "link")
  p Dir["**/*.rb"], Dir["{a,link}/*"], Dir.glob("*/"), Dir.glob("a/*", File::FNM_DOTMATCH), Dir["*.rb", base: "a"]
  p Dir["**/*{o.rb,b,e.rb}"], Dir["*/{t*,b}"], Dir["**/{b/two,one}.rb"]
  p File.realpath("link/two.rb") == File.join(Dir.pwd, "a/b/two.rb"), File.ftype("link"), File.directory?("link")
  p File.delete("text", "marked", "link", *Dir.glob("a/**/*.rb", File::FNM_DOTMATCH))
  %w[a/b a].each { |name| Dir.rmdir(name) }
end
Dir.rmdir(root)

["/a/b.tar.gz", "a//", "/", "", ".profile", "a.", "//a"].each do |path|
  p [File.dirname(path), File.basename(path), File.basename(path, ".*"), File.extname(path)]
end
p File.join("a/", "/b", ["c", ""]), File.expand_path("../x/./y", "/a/b")
p File.fnmatch?("**/[a-c]?.{rb,c}", "x/y/b1.c", File::FNM_PATHNAME | File::FNM_EXTGLOB), File.fnmatch?("*", ".a")
p SystemCallError.new("detail", 2), Errno::EAGAIN::Errno, Errno::EWOULDBLOCK
