# autoload: Internal::Library_ripper

module Internal
  module LexStates
    NAMES = %w[BEG END ENDARG ENDFN ARG CMDARG MID FNAME DOT CLASS LABEL LABELED FITEM]
    @descriptions = {}

    def self.describe(state)
      @descriptions[state] ||= state == 0 ? "NONE" : NAMES.select.with_index { |_, bit| state[bit] == 1 }.join("|")
    end
  end
end

# The rest of what CRuby has in ripper.so needs other libraries, and so is in site_ruby/pyrope/prism_ripper.rb.
class Ripper
  Version = "0.1.0"

  LexStates::NAMES.each_with_index { |name, bit| const_set("EXPR_#{name}", 1 << bit) }
  EXPR_NONE = 0
  EXPR_VALUE = EXPR_BEG
  EXPR_BEG_ANY = EXPR_BEG | EXPR_MID | EXPR_CLASS
  EXPR_ARG_ANY = EXPR_ARG | EXPR_CMDARG
  EXPR_END_ANY = EXPR_END | EXPR_ENDARG | EXPR_ENDFN

  def self.lex_state_name(state) = LexStates.describe(Convert.to_c_int(state)).dup

  # Removes up to `width` columns of indentation, and returns how many bytes that was.
  def self.dedent_string(text, width)
    column = count = 0
    while column < width && (byte = text.getbyte(count)) && (byte == 32 || byte == 9)
      column = byte == 32 ? column + 1 : ((column / 8) + 1) * 8
      count += 1 if column <= width
    end
    text.bytesplice(0, count, "") if count > 0
    count
  end

  private def dedent_string(text, width) = Ripper.dedent_string(text, width)
end
