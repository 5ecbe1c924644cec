# autoload: Pathname

# The methods that pass the path on to File and Dir.
class Pathname
  def self.getwd = new(Dir.__send__(:getwd))
  def self.pwd = getwd

  def self.glob(*arguments, **options, &block)
    paths = Dir.__send__(:glob, *arguments, **options).map { |path| new(path) }
    block ? paths.each(&block) && nil : paths
  end

  %i[
    atime birthtime blockdev? chardev? ctime directory? executable? executable_real? exist? extname file? ftype
    grpowned? lstat mtime owned? pipe? readable? readable_real? setgid? setuid? size size? socket? stat sticky? symlink?
    world_readable? world_writable? writable? writable_real? zero?
  ].each do |name|
    holder = name.end_with?("?") || name == :size ? FileTest : File
    define_method(name) { holder.__send__(name, @path) }
  end

  %i[binread binwrite open read readlines sysopen write].each do |name|
    define_method(name) { |*arguments, **options, &block| File.__send__(name, @path, *arguments, **options, &block) }
  end

  %i[basename expand_path realdirpath realpath].each do |name|
    define_method(name) { |*arguments| __like(File.__send__(name, @path, *arguments)) }
  end

  %i[dirname readlink].each { |name| define_method(name) { __like(File.__send__(name, @path)) } }
  %i[rename truncate].each { |name| define_method(name) { |argument| File.__send__(name, @path, argument) } }
  %i[chmod lchmod].each { |name| define_method(name) { |mode| File.__send__(name, mode, @path) } }

  %i[chown lchown utime lutime].each do |name|
    define_method(name) { |first, second| File.__send__(name, first, second, @path) }
  end

  def each_line(*arguments, **options, &block) = File.__send__(:foreach, @path, *arguments, **options, &block)
  def fnmatch(pattern, *flags) = File.__send__(:fnmatch, pattern, @path, *flags)
  def fnmatch?(pattern, *flags) = fnmatch(pattern, *flags)
  def make_link(old) = File.__send__(:link, old, @path)
  def make_symlink(old) = File.__send__(:symlink, old, @path)
  def split = File.split(@path).map { |path| __like(path) }
  def empty? = directory? ? Dir.__send__(:empty?, @path) : File.__send__(:empty?, @path)
  def entries = Dir.__send__(:entries, @path).map { |name| __like(name) }
  def mkdir(*mode) = Dir.__send__(:mkdir, @path, *mode)
  def rmdir = Dir.__send__(:rmdir, @path)
  def opendir(&block) = Dir.__send__(:open, @path, &block)
  def unlink = directory? && !symlink? ? Dir.__send__(:unlink, @path) : File.__send__(:unlink, @path)
  alias delete unlink

  def each_entry(&block) = block ? entries.each(&block) && nil : to_enum(:each_entry)
  def each_child(with_directory = true, &block) = children(with_directory).each(&block)

  def children(with_directory = true)
    Dir.__send__(:children, @path).map { |name| __like(with_directory && @path != "." ? File.join(@path, name) : name) }
  end

  def glob(*arguments, &block)
    paths = Dir.__send__(:glob, *arguments, base: @path).map { |path| self + path }
    block ? paths.each(&block) && nil : paths
  end

  def mkpath(mode: nil)
    descend do |folder|
      next if folder.directory?

      folder.mkdir
      folder.chmod(mode) if mode
    rescue Errno::EEXIST
      raise unless folder.directory?
    end
    self
  end

  def mountpoint?
    own = lstat
    above = parent.lstat
    own.dev != above.dev || own.ino == above.ino
  rescue Errno::ENOENT
    false
  end
end
