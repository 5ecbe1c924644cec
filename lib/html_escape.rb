# autoload: Internal::HtmlEscape

module Internal
  # For ASCII-compatible text.
  module HtmlEscape
    ENTITIES = Array.new(256)
    { "\"" => "&quot;", "&" => "&amp;", "'" => "&#39;", "<" => "&lt;", ">" => "&gt;" }.each do |character, entity|
      ENTITIES[character.ord] = entity
    end

    # nil if nothing needs it.
    def self.escape(text) = Primitive.string_substitute_bytes(text, ENTITIES)
  end
end
