# autoload: Internal::RegexpProperties
module Internal
  # The names that `\p{...}` takes, in lower case and without separators, as members of a PCRE2 class.
  module RegexpProperties
    CATEGORIES = {
      "letter" => "L", "casedletter" => "L&", "uppercaseletter" => "Lu", "lowercaseletter" => "Ll",
      "titlecaseletter" => "Lt", "modifierletter" => "Lm", "otherletter" => "Lo",
      "mark" => "M", "combiningmark" => "M", "nonspacingmark" => "Mn", "spacingmark" => "Mc", "enclosingmark" => "Me",
      "number" => "N", "decimalnumber" => "Nd", "letternumber" => "Nl", "othernumber" => "No",
      "punctuation" => "P", "punct" => "P", "connectorpunctuation" => "Pc", "dashpunctuation" => "Pd",
      "openpunctuation" => "Ps", "closepunctuation" => "Pe", "initialpunctuation" => "Pi", "finalpunctuation" => "Pf",
      "otherpunctuation" => "Po",
      "symbol" => "S", "mathsymbol" => "Sm", "currencysymbol" => "Sc", "modifiersymbol" => "Sk", "othersymbol" => "So",
      "separator" => "Z", "spaceseparator" => "Zs", "lineseparator" => "Zl", "paragraphseparator" => "Zp",
      "other" => "C", "control" => "Cc", "format" => "Cf", "unassigned" => "Cn", "privateuse" => "Co",
      "surrogate" => "Cs"
    }

    # nil for an unknown name. A script alone would mean its extensions to PCRE2.
    def self.members(name)
      return "\\P{Cn}" if name == "assigned"
      return RegexpTranslator::UNICODE_SETS["punct"] if name == "xposixpunct"
      return "\\p{#{CATEGORIES[name]}}" if CATEGORIES.key?(name)
      return nil unless name.count("a-z") == name.size

      ["\\p{sc:#{name}}", "\\p{#{name}}"].find { |text| Primitive.regexp_is_well_formed(text) }
    end
  end
end
