# Machine code looks ahead for the characters that a match can start with. A count in one alternative must not affect the next.
[/é[a-z]{0,2}|S/, /x[a-z]{0,2}|Sq/, /é.{3}|Sq/, /éé\W{2}|Sq/].each do |regexp|
  p Array.new(60) { ["²aaSqxx", "baaSqxx"].map { regexp =~ it } }.uniq
end
