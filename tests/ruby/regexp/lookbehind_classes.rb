patterns = [
  /(?<![_$[:alnum:]])x/, /(?<=[[:alpha:]]{2})x/, /(?<![_\p{L}])x/, /(?<=[a-z&&[^b]])x/, /(?<![^[^a]\d])x/, /(?<=[\h-])x/i,
  /(?<=a|[[b]é])x/, /(?<!b)[w-z&&[^y]]/, /(?<=\n[[:upper:]])x/, /(?<![a-c&&b-d])x/
]
patterns.each { |pattern| p ["x", "ax", "abx", "éx", "_x", "1x", "-x", "\nÉx"].map { |text| text =~ pattern } }
