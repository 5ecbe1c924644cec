# autoload: Internal::LongFolds
module Internal
  # The characters whose case folds to several, as Arrays of code points.
  module LongFolds
    def self.fold(codes) = codes.pack("U*").downcase(:fold).codepoints

    CANDIDATES = [0xdf, 0x130, 0x149, 0x1f0, 0x390, 0x3b0, 0x587, *0x1e96..0x1e9e, *0x1f50..0x1ffc, *0xfb00..0xfb17]
    EXPANSIONS = CANDIDATES.to_h { |code| [code, fold([code])] }.select { |_, folded| folded.size > 1 }
    SOURCES = EXPANSIONS.keys.group_by { |code| EXPANSIONS[code] }
    FIRST_CODES = SOURCES.keys.flat_map { |first, _| [first, *[first].pack("U").upcase.codepoints] }
                         .to_h { |code| [code, true] }
  end
end
