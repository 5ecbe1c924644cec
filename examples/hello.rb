puts "Hello, #{ARGV.first || "world"}!"
