# Gems use it without a `require`.
p defined?(DidYouMean::SpellChecker)
p DidYouMean::SpellChecker.new(dictionary: %w[install update]).correct("instal")
