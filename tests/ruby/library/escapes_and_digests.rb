require "cgi/escape"
require "digest"
require "digest/bubblebabble"
require "erb"

p CGI.escape("a b*é~"), CGI.escapeURIComponent("a b/"), CGI.unescape("a+b%C3%A9%zz%"), CGI.unescapeURIComponent("a+%20")
p CGI.unescape("%E9", "ISO-8859-1").encoding, CGI.escapeHTML("<é & 'x'>"), ERB::Util.h(:"<a>"), ERB::Util.h("plain")
p CGI.unescapeHTML("&lt;&#233;&#x1F600;&nbsp;&#;&amp;amp;&"), CGI.escapeHTML("<".encode("UTF-16LE")).bytesize

# Short texts are digested in one call and long ones as a stream, so cross that line.
digest = Digest::SHA256.new
whole = +""
[0, 3, 1000, 30, 5000].each do |size|
  digest << ("é" * size)
  whole << ("é" * size)
  p digest.hexdigest[0, 16], digest.dup.update("x").hexdigest == Digest::SHA256.hexdigest("#{whole}x")
end
p digest.reset.hexdigest[0, 16], Digest::MD5.base64digest("a")
p Digest.bubblebabble("Pineapple"), Digest.bubblebabble("")
