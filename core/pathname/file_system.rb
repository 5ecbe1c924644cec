# autoload: Pathname

# The methods that pass the path on to File and Dir.
class Pathname
  def self.getwd = new(Dir.getwd)
  def self.pwd = getwd

  def self.glob(*arguments, **options, &block)
    paths = Dir.glob(*arguments, **options).map { |path| new(path) }
    block ? paths.each(&block) && nil : paths
  end

  %i[
    atime binread binwrite birthtime blockdev? chardev? ctime directory? executable? executable_real? exist? extname
    file? ftype grpowned? lstat mtime open owned? pipe? read readable? readable_real? readlines rename setgid? setuid?
    size size? socket? stat sticky? symlink? sysopen truncate world_readable? world_writable? writable? writable_real?
    write zero?
  ].each do |name|
    define_method(name) { |*arguments, **options, &block| File.__send__(name, @path, *arguments, **options, &block) }
  end

  %i[basename dirname expand_path readlink realdirpath realpath].each do |name|
    define_method(name) { |*arguments| __like(File.__send__(name, @path, *arguments)) }
  end

  %i[chmod chown lchmod lchown utime lutime].each do |name|
    define_method(name) { |*arguments| File.__send__(name, *arguments, @path) }
  end

  def each_line(*arguments, **options, &block) = File.foreach(@path, *arguments, **options, &block)
  def fnmatch(pattern, *flags) = File.fnmatch(pattern, @path, *flags)
  def fnmatch?(pattern, *flags) = fnmatch(pattern, *flags)
  def make_link(old) = File.link(old, @path)
  def make_symlink(old) = File.symlink(old, @path)
  def split = File.split(@path).map { |path| __like(path) }
  def empty? = directory? ? Dir.empty?(@path) : File.empty?(@path)
  def entries = Dir.entries(@path).map { |name| __like(name) }
  def mkdir(*mode) = Dir.mkdir(@path, *mode)
  def rmdir = Dir.rmdir(@path)
  def opendir(&block) = Dir.open(@path, &block)
  def unlink = directory? && !symlink? ? Dir.unlink(@path) : File.unlink(@path)
  alias delete unlink

  def each_entry(&block) = block ? entries.each(&block) && nil : to_enum(:each_entry)
  def each_child(with_directory = true, &block) = children(with_directory).each(&block)

  def children(with_directory = true)
    Dir.children(@path).map { |name| __like(with_directory && @path != "." ? File.join(@path, name) : name) }
  end

  def glob(*arguments, &block)
    paths = Dir.glob(*arguments, base: @path).map { |path| self + path }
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
