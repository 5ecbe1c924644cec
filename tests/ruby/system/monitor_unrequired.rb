# CRuby has all of Monitor without a require.
$VERBOSE = true
$stderr = $stdout
lock = Monitor.new
ready = lock.new_cond
lock.mon_synchronize { ready.signal }
p ready.class, defined?(MonitorMixin), Object.new.extend(MonitorMixin).mon_synchronize { :held }
