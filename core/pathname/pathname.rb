# autoload: Pathname

# Paths as text. `@path` is also read by the standard library's half of the class.
class Pathname
  VERSION = "0.4.0"
  SEPARATOR_PAT = /\//

  def initialize(path)
    path = path.to_path if !Primitive.string?(path) && Convert.responds?(path, :to_path)
    path = Convert.try_str(path) || raise(TypeError, "Pathname.new requires a String, #to_path or #to_str")
    raise ArgumentError, "pathname contains null byte" if Primitive.contains_nul(path)

    @path = path.dup
  end

  def freeze
    super
    @path.freeze
    self
  end

  protected attr_reader :path

  def to_s = @path.dup
  def ==(other) = Primitive.kind_of?(other, Pathname) && other.to_s == @path
  def <=>(other) = (@path.tr("/", "\0") <=> other.to_s.tr("/", "\0") if Primitive.kind_of?(other, Pathname))
  def hash = @path.hash
  def inspect = "#<Pathname:#{@path}>"
  alias to_path to_s
  alias === ==
  alias eql? ==

  def absolute? = __readable(@path).start_with?("/")
  def relative? = !absolute?
  def root? = __readable(File.basename(@path)) == "/"
  def parent = self + ".."
  def __names = (__readable(@path).b.split("/") - [""]).map { |name| name.force_encoding(@path.encoding) }
  def __like(path) = self.class.new(path)

  # CRuby matches each name that it looks at with a Regexp.
  def __readable(text) = text.valid_encoding? ? text : raise(ArgumentError, "invalid byte sequence in #{text.encoding}")

  def sub(*arguments, &block) = __like(@path.sub(*arguments, &block))

  def sub_ext(replacement)
    extension = File.extname(@path)
    stop = extension.empty? ? @path.bytesize : Paths.before_slashes(@path, @path.bytesize) - extension.bytesize
    __like(@path.byteslice(0, stop) + replacement)
  end

  def each_filename(&block)
    return to_enum(:each_filename) unless block

    __names.each(&block)
    nil
  end

  def ascend
    return to_enum(:ascend) unless block_given?

    yield self
    __readable(@path)
    stop = Paths.before_slashes(@path, @path.bytesize)
    while stop > 0 && (start = Paths.before_name(@path, stop)) > 0
      stop = Paths.before_slashes(@path, start)
      yield __like(@path.byteslice(0, stop == 0 ? 1 : stop))
    end
  end

  def descend(&block)
    return to_enum(:descend) unless block

    ascend.to_a.reverse_each(&block)
    nil
  end

  def cleanpath(consider_symlink = false)
    names = __names
    kept = []
    names.each do |name|
      next if name == "." || (name == ".." && kept.empty? && absolute?)

      name == ".." && !consider_symlink && !kept.empty? && kept.last != ".." ? kept.pop : kept << name
    end
    return __like(absolute? ? "/" : ".") if kept.empty?

    if consider_symlink && kept.last != ".."
      kept << "." if names.last == "."
      kept << "" if @path.end_with?("/") && kept.last != "."
    end
    __like("#{"/" if absolute?}#{kept.join("/")}")
  end

  def +(other)
    rest = Primitive.kind_of?(other, Pathname) ? other.to_s : Pathname.new(other).to_s
    return Pathname.new(rest) if __readable(rest).start_with?("/")

    stop = @path.bytesize
    Kernel.loop do
      rest = __after_first(rest) while rest == "." || rest.start_with?("./")
      stop = Paths.before_slashes(@path, stop)
      start = Paths.before_name(@path, stop)
      last = __readable(@path.byteslice(start, stop - start))
      climbs = rest == ".." || rest.start_with?("../")
      break unless last == "." || (climbs && last != ".." && (stop > 0 || @path.start_with?("/")))

      rest = __after_first(rest) unless last == "."
      stop = start
    end
    base = @path.byteslice(0, stop == 0 ? Paths.after_slashes(@path, 0) : stop)
    Pathname.new(base.empty? ? (rest.empty? ? "." : rest) : rest.empty? ? base : File.join(base, rest))
  end
  alias / +

  def __after_first(path)
    slash = Primitive.string_find_byte(path, Paths::SLASH, 0)
    slash < 0 ? "" : path.byteslice(Paths.after_slashes(path, slash)..)
  end

  def join(*parts)
    return self if parts.empty?

    tail = Pathname.new(parts.pop)
    tail = Pathname.new(parts.pop) + tail until parts.empty? || tail.absolute?
    tail.absolute? ? tail : self + tail
  end

  def relative_path_from(base)
    base = Pathname.new(base) unless Primitive.kind_of?(base, Pathname)
    target, origin = [self, base].map(&:cleanpath)
    if target.absolute? != origin.absolute?
      raise ArgumentError, "different prefix: #{(target.absolute? ? "/" : "").inspect} and #{origin.to_s.inspect}"
    end

    down, up = [target, origin].map { |path| path.__names - ["."] }
    shared = down.zip(up).take_while { |one, other| one == other }.size
    raise ArgumentError, "base_directory has ..: #{origin.to_s.inspect}" if up.drop(shared).include?("..")

    names = [".."] * (up.size - shared) + down.drop(shared)
    Pathname.new(names.empty? ? "." : names.join("/"))
  end
end
