time = Time.utc(2024, 2, 29, 23, 5, 9, 120_500)
p time, time.to_a, time.to_r, time + 0.5, time - Time.utc(1970), time.round(2), time.getlocal("+05:30")
p Time.at(-1.25, in: "Z"), Time.utc(-44, 3, 15).wday, Time.utc(2023, 2, 31), Time.new("2020-12-25 00:56:17.5 -08:00")
puts time.strftime("%a %A %b %B %c %C %d %D %e %F %g %G %H %I %j %k %l %L %m %M %N %p %P %r %s %S %u %U %V %w %W %y %Z")
puts time.strftime("%-d %_5m %010Y %^b %#p %3N %12N %10A %:z %::z %_10z %Q %%"), time.iso8601(3)

ENV["TZ"] = "EST5EDT,M3.2.0,M11.1.0"
p Time.local(2024, 3, 10, 2, 30), Time.local(2024, 11, 3, 1, 30), Time.local(2024, 11, 3, 1, 30) + 3600
p Time.local(2024, 7, 1).then { |summer| [summer.zone, summer.dst?, summer.utc_offset] }

[-> { Time.utc(2024, 13) }, -> { time + time }, -> { Time.at("1") }, -> { time.getlocal("noon") }].each do |attempt|
  attempt.call
rescue ArgumentError, TypeError => error
  puts error.message
end
