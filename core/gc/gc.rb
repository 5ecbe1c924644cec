# autoload: GC
module GC
  @__stress = false
  @__auto_compact = false
  @__measure_total_time = true
  @__allows_full_mark = true

  class << self
    def start(full_mark: true, immediate_mark: true, immediate_sweep: true)
      Primitive.heap_collect(full_mark)
      Finalizers.run_due if Primitive.weak_has_notices
      nil
    end

    def enable = Primitive.heap_disable(false)
    def disable = Primitive.heap_disable(true)
    def count = __totals[:count]
    def total_time = Primitive.heap_totals.then { it[2] + it[3] }
    def stress = @__stress
    def measure_total_time = @__measure_total_time

    # This only permits compaction. Objects never move, as `compact_count` shows.
    def auto_compact = @__auto_compact

    def auto_compact=(flag)
      @__auto_compact = flag ? true : false
    end

    def stress=(flag)
      Primitive.heap_stress(flag)
      @__stress = flag
    end

    def measure_total_time=(flag)
      @__measure_total_time = flag ? true : false
    end

    # Instrumentation asks for one counter very often, so the heap is looked at only for the figures that need it.
    def stat(key = nil)
      figures = __totals
      figures.update(__census(figures[:total_allocated_objects])) unless Primitive.symbol?(key) && figures.key?(key)
      __select(figures, key)
    end

    def latest_gc_info(key = nil)
      *, is_full, is_requested = Primitive.heap_totals
      __select({ **__cause(is_full, is_requested), need_major_by: nil, state: :none }, key)
    end

    def config(settings = nil)
      settings = settings.nil? ? {} : Convert.try_hash(settings)
      raise ArgumentError, "GC.config takes a Hash" unless settings
      raise ArgumentError, 'Attempting to set read-only key "Implementation"' if settings.key?(:implementation)

      if settings.key?(:rgengc_allow_full_mark)
        @__allows_full_mark = settings[:rgengc_allow_full_mark] ? true : false
        Primitive.heap_allow_full_collections(@__allows_full_mark)
      end
      { rgengc_allow_full_mark: @__allows_full_mark, implementation: "pyrope" }
    end

    def __cause(is_full, is_requested)
      major_by = (is_requested ? :force : :oldgen) if is_full
      { major_by:, gc_by: is_requested ? :method : :newobj, have_finalizer: false, immediate_sweep: true }
    end

    # Objects never move, and buffers come from the heap, so what CRuby counts as `malloc` is the young generation.
    def __totals
      young, full, marking, sweeping, objects, bytes, young_bytes, young_limit, old_bytes = Primitive.heap_totals
      { count: young + full, time: (marking + sweeping) / 1_000_000, marking_time: marking / 1_000_000,
        sweeping_time: sweeping / 1_000_000, minor_gc_count: young, major_gc_count: full, compact_count: 0,
        total_moved_objects: 0, total_allocated_objects: objects, total_allocated_bytes: bytes,
        malloc_increase_bytes: young_bytes, malloc_increase_bytes_limit: young_limit, old_bytes: }
    end

    def __census(allocated)
      pages, empty_pages, cells, live, marked = Primitive.heap_census
      { heap_allocated_pages: pages + empty_pages, heap_empty_pages: empty_pages, heap_eden_pages: pages,
        heap_available_slots: cells, heap_live_slots: live, heap_free_slots: cells - live, heap_marked_slots: marked,
        old_objects: marked, total_freed_objects: allocated > live ? allocated - live : 0 }
    end

    def __select(figures, key)
      return figures if key.nil?
      return key.update(figures) if Primitive.hash?(key)
      raise TypeError, "non-hash or symbol given" unless Primitive.symbol?(key)

      figures.fetch(key) { raise ArgumentError, "unknown key: #{key}" }
    end
  end

  def garbage_collect(**options) = GC.start(**options)
end
