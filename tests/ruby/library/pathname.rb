paths = %w[. .. / a a/ a/b ./a ../a a/.. /a/./b/../c a//b/. /..].map { Pathname(it) }
paths.each do |path|
  p [path.cleanpath, path.cleanpath(true), path.parent, path.root?, path.ascend.to_a].inspect.delete("#<>").gsub("Pathname:", "")
  puts paths.map { |other| path + other }.join(" ")
  puts paths.map { |other| path.relative_path_from(other) rescue "!" }.join(" ")
end
p Pathname("a/b.tar.gz").sub_ext(".x"), Pathname("a").join("b", "/c", "d"), Pathname("/").directory?
