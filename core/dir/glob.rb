# autoload: Internal::Glob
module Internal
  # Dir.glob. It walks the tree once, carrying the set of pattern components that are still in play.
  class Glob
    include FileConstants

    # `kind` is :plain, :magic, :braces or :recursive. An empty plain one, from a last slash, matches only a directory.
    # `source` is the pattern from this component on.
    class Component
      SPECIAL = ["*", "?", "[", "\\"]

      attr_reader :kind, :text, :rest
      attr_accessor :source

      def initialize(kind, text, rest)
        @kind = kind
        @text = text
        @rest = rest
        @suffix = text.drop(1).join.b if kind == :magic && text[0] == "*" && (text.drop(1) & SPECIAL).empty?
      end

      # Below `**`, alternatives are tried on each name, so the results stay sorted. Elsewhere each is a pattern.
      def expands? = @kind == :recursive ? @rest.kind == :braces && @rest.text.nil? : @kind == :braces

      def matches?(name, encoding, wildcards)
        return @text == name if @kind == :plain
        return @text.any? { |choice| choice.matches?(name, encoding, wildcards) } if @kind == :braces
        return name.end_with?(@suffix) if @suffix && name.getbyte(0) != Paths::DOT

        wildcards.name_matches?(@text, Primitive.string_copy_as(name, encoding).chars)
      end
    end

    def self.find(patterns, flags, base, sort)
      list = Convert.try_ary(patterns)
      unless list
        patterns = Paths.coerce(patterns) unless Primitive.string?(patterns)
        Paths.check_encoding(patterns)
        raise ArgumentError, "nul-separated glob pattern is deprecated" if Primitive.contains_nul(patterns)
      end
      base = Primitive.kind_of?(base, Dir) ? base.__location : base && Paths.coerce(base)
      glob = new(Convert.to_c_int(flags), base, Convert.flag(sort, "sort"))
      (list || [patterns]).map { |pattern| glob.matches(Paths.coerce(pattern)) }.flatten(1)
    end

    def initialize(flags, base, sort)
      @wildcards = Wildcards.new(flags & ~FNM_CASEFOLD)
      @dots = flags & FNM_DOTMATCH != 0
      @base = base.nil? || base.empty? ? "" : "#{base.b}/"
      @sort = sort
    end

    def matches(pattern)
      @encoding = Primitive.string_encoding(pattern)
      @encoding = Encodings.external if @encoding == Encodings::US_ASCII
      @found = []
      walk("".b, [parse(pattern.chars)], true) unless pattern.empty?
      @found.map { |path| Paths.tag(path, @encoding) }
    end

    private

    def parse(pattern)
      stop = @wildcards.component_end(pattern)
      rest = parse(pattern.drop(stop + 1)) if stop < pattern.size
      characters = pattern.first(stop)
      is_recursive = rest && stop == 2 && characters.join.b == "**"
      return rest if is_recursive && rest.kind == :recursive

      component = is_recursive ? Component.new(:recursive, nil, rest) : name_component(characters, rest)
      component.source = pattern.join
      component
    end

    def name_component(characters, rest)
      choices = characters.include?("{") ? @wildcards.expand_braces(characters.join).map { it.chars } : [characters]
      if choices.size != 1 || choices[0].size != characters.size
        Component.new(:braces, characters.include?("/") ? nil : choices.map { name_component(_1, nil) }, rest)
      elsif @wildcards.magic?(characters)
        Component.new(:magic, characters, rest)
      else
        Component.new(:plain, @wildcards.unescape(characters).b, rest)
      end
    end

    def walk_alternatives(prefix, component, literal)
      @wildcards.expand_braces(component.source).each do |choice|
        walk(prefix, [parse(choice.chars)], literal) unless choice.empty? && prefix.empty?
      end
    end

    def locate(path) = Paths.absolute?(path) ? path : "#{@base}#{path.empty? ? "." : path}".b

    # `prefix` is empty or ends in a slash. Until a wildcard has been passed, one may match ".".
    def walk(prefix, components, literal)
      recursion = components.select { |component| component.kind == :recursive }
      expanding = components.select { |component| component.expands? && (recursion.empty? || component.text.nil?) }
      unless expanding.empty?
        expanding.each { |component| walk_alternatives(prefix, component, literal) }
        return walk(prefix, components - expanding, literal)
      end
      components = (components - recursion + recursion.map(&:rest)).uniq
      finishing = components.select { |component| component.text == "" && !component.rest }
      components -= finishing
      add_directory(prefix) unless finishing.empty?
      if recursion.empty? && components.all? { |component| component.kind == :plain }
        follow(prefix, components, literal)
      else
        special = components.select { |component| component.text == "" || component.text == ".." }
        follow(prefix, special, false)
        scan(prefix, components - special, recursion, literal)
      end
    end

    def add_directory(prefix)
      if !prefix.empty?
        @found << prefix.dup if Files.directory?(locate(prefix))
      elsif !@base.empty? && Files.directory?(@base)
        @found << "/".b
      end
    end

    def follow(prefix, components, literal)
      components.each do |component|
        path = prefix + component.text
        if component.rest
          walk("#{path}/".b, [component.rest], literal)
        elsif Status.of(locate(path), false)
          @found << path
        end
      end
    end

    def scan(prefix, components, recursion, literal)
      entries(prefix).each do |name, type|
        next if name == ".." || (name == "." && !(literal && (recursion.empty? || @dots)))

        path = prefix + name
        onward = recursion if !recursion.empty? && descends?(path, name, type)
        is_found = false
        components.each do |component|
          next unless component.matches?(name, @encoding, @wildcards)

          component.rest ? onward = [*onward, component.rest] : is_found = true
        end
        @found << path if is_found
        walk("#{path}/".b, onward, false) if onward
      end
    end

    def descends?(path, name, type)
      return false if name.getbyte(0) == Paths::DOT && (!@dots || name == ".")

      type == Posix::DT_UNKNOWN ? Status.of(locate(path), false)&.directory? : type == Posix::DT_DIR
    end

    def entries(prefix)
      Scheduler.preempt if Primitive.signals_want_attention
      directory = Files.freeing_descriptors { Primitive.directory_open(locate(prefix)) }
      return [] if Primitive.fixnum?(directory)

      entries = []
      while (entry = Primitive.directory_read(directory))
        entries << entry
      end
      Primitive.directory_close(directory)
      @sort ? Sorting.by_keys(entries, entries.map { |entry| entry[0] }, false) : entries
    end
  end
end
