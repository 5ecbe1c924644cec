# autoload: DidYouMean

# CRuby loads it at every start, so Rake, Thor and RSpec ask `defined?(DidYouMean::SpellChecker)` and never require it.
Primitive.constant_remove(Object, :DidYouMean)
if !Embedded.any? || Embedded.source?("#{Embedded::LIBRARIES}/lib/ruby/4.0.0/did_you_mean.rb")
  Autoload.register(Object, :DidYouMean, "did_you_mean")
end
