# A nested class neither interrupts a range nor counts as the first member.
def Warning.warn(message, **) = puts(message[/warning: .*/])

["[[a]-_]", "[+[a]-9]", "[+[a][b]-[c]9]", "[[[:alnum:]]-_.]", "[[a]--0]", "[a-c[x]-z]", "[a&&[a]-c]", "[\\d[a]-c]"].each do |source|
  puts (" ".."~").grep(Regexp.new(source)).join
rescue RegexpError => error
  puts error.message
end
