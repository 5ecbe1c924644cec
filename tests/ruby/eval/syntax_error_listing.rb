def show(text, line = 1)
  eval(text, nil, "text.rb", line)
rescue SyntaxError => error
  puts error.message
end

filler = "total = 0\n"
show("puts )(")
show("#{filler * 4}total 1 2\n#{filler * 4}")
show("1 1\n#{filler * 2}2 2\n#{filler * 7}3 3", 95)
show("#{" " * 40}] # #{"é" * 40}\n#{filler}")
show("\t'é' 12\r\n#{filler}")
