# autoload: Internal::Library_coverage

module Internal
  # The counters of one path, and what each stands for. Evaluated texts may add to those of a file.
  class CoveredFile
    # In the order of frontend/bytecode/branch_points.py.
    BRANCH_KINDS = %i[if unless case while until &. then else when in body].freeze

    def initialize(line_count, modes)
      @line_count = @size = line_count
      @modes = modes
      @table = Primitive.coverage_reserve_table
      @statements = {} # from each one's counter to its line
      @branches = []
      @reported_tick = 0
      Primitive.coverage_resize_table(@table, 0, @size)
    end

    # All that an image depends on, besides its source.
    def settings = "coverage #{@table} #{@line_count} #{@size} #{@modes.join(" ")}"

    def instrument(job)
      job.with_coverage(@table, @line_count, @size, @modes.include?(:lines), @modes.include?(:oneshot_lines), @modes.include?(:branches))
    end

    # Takes the numbers of an `Instrumentation`, and returns those that place its methods and blocks.
    def add(numbers)
      size, line_numbers, branch_numbers = numbers.shift(3)
      Primitive.coverage_resize_table(@table, @size, size)
      @size = size
      numbers.shift(line_numbers).each_slice(2) do |line, counter|
        @statements[counter] = line
        Primitive.coverage_clear(@table, counter)
      end
      @branches.concat(numbers.shift(branch_numbers).each_slice(6).to_a)
      numbers
    end

    def lines
      counts = Array.new(@line_count)
      @statements.each { |counter, line| counts[line - 1] = Primitive.coverage_hits(@table, counter) }
      counts.freeze
    end

    def oneshot_lines
      counters = @statements.keys.select { |counter| first_tick(counter) > @reported_tick }
      counters.sort_by { |counter| first_tick(counter) }.map { |counter| @statements[counter] }.freeze
    end

    def branches
      points = {}
      arms = nil
      @branches.each_with_index do |(kind, counter, *span), id|
        key = [BRANCH_KINDS[kind], id, *span]
        counter < 0 ? points[key] = arms = {} : arms[key] = Primitive.coverage_hits(@table, counter)
      end
      points
    end

    def clear
      if @modes.include?(:oneshot_lines)
        @reported_tick = @statements.keys.map { |counter| first_tick(counter) }.max || 0
      else
        @statements.each_key { |counter| Primitive.coverage_clear(@table, counter) }
      end
      @branches.each { |_kind, counter| Primitive.coverage_clear(@table, counter) if counter >= 0 }
    end

    def drop = Primitive.coverage_drop_table(@table)

    private

    def first_tick(counter) = Primitive.coverage_first_tick(@table, counter)
  end

  # Counts calls by method, not by code: one `def` or block may define many. So it uses a hook, where lines use counters.
  class CoveredMethods
    def initialize
      @places = {}.compare_by_identity # from each Code to its file and its span
      @calls = {}.compare_by_identity
    end

    def add(file, root, numbers)
      codes = Primitive.unit_codes(root)
      numbers.each_slice(5) { |index, *span| @places[codes[index]] = [file, span] }
    end

    def resume
      @hook = Tracer::Hook.new(Tracer::BITS[:call], nil) do |event|
        @calls[event.entry] = (@calls[event.entry] || 0) + 1 if @places.key?(event.code)
      end
      Tracer.add(@hook)
    end

    def suspend = Tracer.remove(@hook)
    def clear = @calls.clear

    # From each file to the counts of its methods. Aliases add to their originals.
    def by_file
      files = {}.compare_by_identity
      Lists.each(Primitive.heap_objects) do |entry|
        file, span = @places[Primitive.callable_code(entry)]
        next if file.nil? || Primitive.proc?(entry)

        counts = files[file] ||= {}
        key = [Primitive.method_owner(entry), Primitive.method_name(entry), *span]
        counts[key] = (counts[key] || 0) + (@calls[entry] || 0)
      end
      files
    end
  end

  # One measurement, from `Coverage.setup` until it is stopped. The Compiler hands it each source meanwhile.
  class Measurement
    MODES = %i[lines oneshot_lines branches methods eval].freeze

    class << self
      attr_accessor :current
    end

    # With no modes, a file's result is just its lines.
    def initialize(modes)
      @is_plain = modes.nil?
      @modes = modes || [:lines]
      @files = {}
      @methods = CoveredMethods.new if @modes.include?(:methods)
    end

    def running? = @is_running || false
    def measures_eval? = @modes.include?(:eval)

    # A file starts afresh each time that it is loaded. Evaluated text shares the counters of its path.
    # As in CRuby 4.0, a last line with no newline is left out.
    def file_for(source, path, first_line, is_evaluated)
      return @files[path] if is_evaluated && @files.key?(path)

      CoveredFile.new([first_line - 1 + source.b.count("\n"), 0].max, @modes)
    end

    def add(path, file, root, numbers)
      @files[path].drop if @files.key?(path) && !Primitive.same?(@files[path], file)
      @files[path] = file
      definitions = file.add(numbers)
      @methods&.add(file, root, definitions)
    end

    def resume
      Primitive.coverage_set_running(@is_running = true)
      @methods&.resume
    end

    def suspend
      Primitive.coverage_set_running(@is_running = false)
      @methods&.suspend
    end

    def clear
      @files.each_value(&:clear)
      @methods&.clear
    end

    def finish
      suspend if @is_running
      @files.each_value(&:drop)
    end

    def result
      methods = @methods&.by_file
      @files.transform_values { |file| @is_plain ? file.lines : result_by_mode(file, methods) }.freeze
    end

    private

    def result_by_mode(file, methods)
      result = {}
      result[:lines] = file.lines if @modes.include?(:lines)
      result[:oneshot_lines] = file.oneshot_lines if @modes.include?(:oneshot_lines)
      result[:branches] = file.branches if @modes.include?(:branches)
      result[:methods] = methods[file] || {} if methods
      result
    end
  end

  module CoverageOptions
    def self.modes(options)
      return if Primitive.undefined?(options)
      return %i[lines branches methods eval] if options == :all

      options = Convert.to_hash(options)
      modes = Measurement::MODES.select { |mode| options[mode] }
      raise "cannot enable lines and oneshot_lines simultaneously" if options[:lines] && options[:oneshot_lines]

      modes unless modes.empty?
    end
  end
end

module Coverage
  class << self
    def setup(options = undefined)
      raise "coverage measurement is already setup" if Measurement.current

      Compiler.measurement = Measurement.current = Measurement.new(CoverageOptions.modes(options))
      nil
    end

    def resume
      raise "coverage measurement is not set up yet" unless Measurement.current
      raise "coverage measurement is already running" if running?

      Measurement.current.resume
      nil
    end

    def suspend
      raise "coverage measurement is not running" unless running?

      Measurement.current.suspend
      nil
    end

    def start(options = undefined)
      setup(options)
      resume
    end

    def peek_result = (Measurement.current || raise("coverage measurement is not enabled")).result

    def result(options = { stop: true, clear: true })
      result = peek_result
      options = Convert.to_hash(options)
      Warnings.warn("stop implies clear") if options[:stop] && !options[:clear]
      if options[:stop]
        Measurement.current.finish
        Compiler.measurement = Measurement.current = nil
      elsif options[:clear]
        Measurement.current.clear
      end
      result
    end

    def running? = Measurement.current&.running? || false
    def state = Measurement.current ? (running? ? :running : :suspended) : :idle

    def supported?(mode)
      raise Errors.wrong_type(mode, "Symbol") unless Primitive.symbol?(mode)

      Measurement::MODES.include?(mode)
    end
  end
end
