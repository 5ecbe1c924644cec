before = GC.stat(:total_allocated_objects)
kept = Array.new(5_000) { Object.new }
p (GC.stat(:total_allocated_objects) - before).between?(5_000, 5_100)
GC.start
figures = GC.stat
p figures[:heap_live_slots] > kept.size, figures[:old_objects] > 0
p figures[:heap_available_slots] >= figures[:heap_live_slots] + figures[:heap_free_slots]
p figures[:count] == figures[:minor_gc_count] + figures[:major_gc_count]
p GC.latest_gc_info(:gc_by), GC.latest_gc_info[:major_by].nil?
p((GC.stat(:nonsense) rescue $!))

p GC::Profiler.result, GC::Profiler.raw_data
GC::Profiler.enable
2.times { GC.start }
records = GC::Profiler.raw_data
p records.size, records[0].keys, records.all? { it[:HEAP_USE_SIZE].between?(1, it[:HEAP_TOTAL_SIZE]) }
puts GC::Profiler.result.lines[1], GC::Profiler.result.lines.size
GC::Profiler.clear
p GC::Profiler.raw_data, GC::Profiler.total_time
GC::Profiler.disable

p GC.config(rgengc_allow_full_mark: false)[:rgengc_allow_full_mark]
p GC.instance_variables, GC::Profiler.instance_variables
