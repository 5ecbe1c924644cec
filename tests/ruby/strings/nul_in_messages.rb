# A message keeps the bytes after a NUL, and all of a long name.
def show
  yield
rescue StandardError => error
  p error.message.b.sub(/(Long){200}/, "...")
end

show { "a".tr("b-\0", "c") }
show { Object.const_get(:"#{"Long" * 200}") }
show { Object.new.send(:"a\0b") }
show { raise "a\0b" }
