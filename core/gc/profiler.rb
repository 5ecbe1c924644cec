# autoload: GC
module GC
  module Profiler
    @__is_enabled = false
    @__rows = []

    class << self
      def enabled? = @__is_enabled
      def enable = Primitive.heap_log_collections(@__is_enabled = true)
      def disable = Primitive.heap_log_collections(@__is_enabled = false)
      def total_time = __records.sum(0.0) { it[:GC_TIME] }
      def raw_data = (__records if @__is_enabled)

      def clear
        Primitive.heap_take_log
        @__rows = []
        nil
      end

      def result
        return +"" if (records = raw_data).nil? || records.empty?

        text = +"GC #{GC.count} invokes.\n"
        text << format("%5s %19s %20s %20s %20s %30s\n", "Index", "Invoke Time(sec)", "Use Size(byte)",
                       "Total Size(byte)", "Total Object", "GC Time(ms)")
        records.each.with_index(1) do |record, index|
          figures = record.values_at(:GC_INVOKE_TIME, :HEAP_USE_SIZE, :HEAP_TOTAL_SIZE, :HEAP_TOTAL_OBJECTS)
          text << format("%5d %19.3f %20d %20d %20d %30.20f\n", index, *figures, record[:GC_TIME] * 1000)
        end
        text
      end

      def report(output = $stdout)
        output << result
        nil
      end

      def __records
        @__rows.concat(Primitive.heap_take_log).each_slice(7).map do |full, requested, start, time, used, size, cells|
          { GC_FLAGS: GC.__cause(full == 1, requested == 1), GC_TIME: time / 1e9, GC_INVOKE_TIME: start / 1e9,
            HEAP_USE_SIZE: used, HEAP_TOTAL_SIZE: size, HEAP_TOTAL_OBJECTS: cells, MOVED_OBJECTS: 0, GC_IS_MARKED: true }
        end
      end
    end
  end
end
