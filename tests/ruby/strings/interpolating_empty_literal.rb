# An empty literal that is interpolated after the first part lends the whole no encoding.
ascii = "a".encode("US-ASCII")
p ["#{ascii}#{""}", "#{""}#{ascii}", "#{ascii}#{"b"}"].map(&:encoding)
