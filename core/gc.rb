# autoload: GC
module GC
  @stress = false
  @measure_total_time = true

  class << self
    attr_reader :stress, :measure_total_time

    def start(full_mark: true, immediate_mark: true, immediate_sweep: true)
      Primitive.heap_collect(full_mark)
      Finalizers.run_due if Primitive.weak_has_notices
      nil
    end

    def enable = Primitive.heap_disable(false)
    def disable = Primitive.heap_disable(true)
    def count = stat(:count)
    def total_time = Primitive.heap_totals[4]

    def stress=(flag)
      Primitive.heap_stress(flag)
      @stress = flag
    end

    def measure_total_time=(flag)
      @measure_total_time = flag ? true : false
    end

    # The collector counts bytes, so there are no figures of objects or pages.
    def stat(key = nil)
      young, full, allocated, old, nanoseconds = Primitive.heap_totals
      figures = { count: young + full, time: nanoseconds / 1_000_000, minor_gc_count: young, major_gc_count: full,
                  total_allocated_bytes: allocated, old_bytes: old }
      return figures if key.nil?
      return key.update(figures) if Primitive.hash?(key)
      raise TypeError, "non-hash or symbol given" unless Primitive.symbol?(key)

      figures.fetch(key) { raise ArgumentError, "unknown key: #{key}" }
    end

    # The collector has no settings.
    def config(settings = nil)
      settings = settings.nil? ? {} : Convert.try_hash(settings)
      raise ArgumentError, "GC.config takes a Hash" unless settings
      raise ArgumentError, 'Attempting to set read-only key "Implementation"' if settings.key?(:implementation)

      { implementation: "pyrope" }
    end
  end

  def garbage_collect(**options) = GC.start(**options)

  module Profiler
    @nanoseconds = 0

    class << self
      def enabled? = !@enabled_at.nil?
      def total_time = (@nanoseconds + (@enabled_at ? GC.total_time - @enabled_at : 0)) / 1e9
      def result = enabled? ? "GC #{GC.count} invokes.\nTotal time: #{total_time} s\n" : +""

      def report(output = $stdout)
        output << result
        nil
      end

      def enable
        @enabled_at ||= GC.total_time
        nil
      end

      def disable
        @nanoseconds += GC.total_time - @enabled_at if @enabled_at
        @enabled_at = nil
      end

      def clear
        @nanoseconds = 0
        @enabled_at &&= GC.total_time
        nil
      end
    end
  end
end
