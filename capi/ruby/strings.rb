module Internal
  # Strings and Regexps.
  module CAPI
    def self.append(string, other) = string << other
    def self.substring(string, start, count) = string[start, count]
    def self.equal_text?(string, other) = Convert.responds?(other, :to_str) && other == string ? true : false
    def self.refuse_nul(string) = Strings.c_string(string)
    def self.describe(value) = Convert.inspect(value)
    def self.readable_in(text, encoding) = text.encode(Encodings.at(encoding), invalid: :replace, undef: :replace)

    def self.byte_span(string, start, count)
      offset = Primitive.string_offset_of(string, start)
      [offset, Primitive.string_advance(string, offset, count) - offset] if offset >= 0 && count >= 0
    end

    def self.rb_str_plus(string, other) = string + other
    def self.rb_str_times(string, count) = string * count
    def self.rb_str_replace(string, other) = string.replace(other)
    def self.rb_str_length(string) = Primitive.string_length(string)
    def self.rb_str_inspect(string) = Strings.inspect(string)
    def self.rb_str_dump(string) = string.dump
    def self.rb_str_succ(string) = string.succ
    def self.rb_str_to_interned_str(string) = -Primitive.string_copy(string)
    #: (VALUE, VALUE) -> void
    def self.rb_str_shared_replace(string, other) = string.replace(other)
    #: (VALUE, VALUE) -> int
    def self.rb_str_cmp(string, other) = Primitive.string_copy(string) <=> other
    #: (VALUE, VALUE) -> bool
    def self.rb_str_comparable(string, other) = Primitive.string_common_encoding(string, other) >= 0
    #: (VALUE) -> long
    def self.rb_str_strlen(string) = Primitive.string_length(string)
    #: (VALUE, long) -> long
    def self.rb_str_sublen(string, offset) = offset < 0 ? offset : Primitive.string_length(string.byteslice(0, offset))
    #: (VALUE, long) -> long
    def self.rb_str_offset(string, index) = Primitive.string_advance(string, 0, index)
    #: (VALUE, text) -> VALUE
    def self.rb_str_split(string, separator) = Convert.to_str(string).split(separator || raise(ArgumentError, "NULL pointer given"))
    #: (VALUE, long, long, VALUE) -> void
    def self.rb_str_update(string, start, count, other) = string[start, count] = other
    #: (VALUE, text) -> VALUE
    def self.rb_str_buf_cat_ascii(string, text) = Strings.append(string, Strings.ascii_like(string, text))
    #: (values, VALUE) -> VALUE
    def self.rb_str_format(arguments, format) = Kernel.format(format, *arguments)
    #: (values) -> VALUE
    def self.rb_f_sprintf(arguments) = Kernel.format(*arguments)
    #: (VALUE, VALUE, block) -> VALUE
    def self.rb_str_scrub(string, replacement, &) = (string.scrub(replacement, &) unless string.valid_encoding?)
    #: (VALUE) -> void
    def self.rb_must_asciicompat(string) = Strings.check_extends_ascii(Convert.to_str(string))

    #: (VALUE, long) -> VALUE
    def self.rb_str_drop_bytes(string, count)
      Primitive.check_frozen(string)
      count = Bounds.min(count, string.bytesize)
      Primitive.string_keep(string, count, string.bytesize - count)
      string
    end

    #: (VALUE, long) -> VALUE
    def self.rb_str_ellipsize(string, length)
      raise IndexError, "negative length #{length}" if length < 0
      return string if string.size <= length

      length <= 3 ? Strings.ascii_like(string, "." * length) : string[0, length - 3] + Strings.ascii_like(string, "...")
    end

    # A locked String is frozen for the while, which keeps its bytes where they are.
    def self.rb_str_locktmp(string)
      raise "temporal locking already locked string" if locked_strings.key?(string)

      Primitive.check_frozen(string)
      locked_strings[string] = Primitive.freeze(string)
    end

    def self.locked_strings = @locked_strings ||= Lists.identity_table

    def self.forget_lock(string)
      locked_strings.delete(string) || Primitive.check_frozen(string) || raise("temporal unlocking already unlocked string")
    end

    def self.rb_str_export(string) = rb_str_conv_enc_opts(string, nil, Encodings.external, 0, nil)
    def self.rb_str_export_locale(string) = rb_str_conv_enc_opts(string, nil, Encodings.locale, 0, nil)
    def self.rb_str_encode_ospath(path) = path
    def self.rb_obj_encoding(value) = Encodings.at(encoding_of(value) || raise(TypeError, "unknown encoding"))

    #: (bytes, int) -> VALUE
    def self.rb_reg_new(source, options) = Regexp.new(source, options)
    #: (VALUE, int) -> VALUE
    def self.rb_reg_new_str(source, options) = Regexp.new(source, options)
    def self.rb_reg_regcomp(source) = Regexp.new(source)
    def self.rb_reg_quote(text) = Regexp.escape(text)
    def self.pyrope_regexp_source(regexp) = regexp.source
    #: (VALUE) -> int
    def self.rb_reg_options(regexp) = regexp.options

    # Native code keeps no `$~` for a caller that does not use it, but the extension may want it back.
    def self.remember(match) = Matches.remember(@last_match = match)
    def self.rb_backref_get = Primitive.frame_local_kept? ? Matches.last : @last_match
    #: (VALUE) -> void
    def self.rb_backref_set(match) = remember(match)

    def self.rb_reg_match(regexp, text)
      match = remember(text.nil? ? nil : regexp.__search(Regexps.operand(text), 0))
      match && regexp.__index_of(match)
    end

    def self.rb_reg_match2(regexp) = ~regexp

    #: (VALUE, VALUE, long, bool) -> long
    def self.rb_reg_search(regexp, text, offset, is_backward)
      is_inside = Bounds.within?(offset, 0, text.bytesize)
      match = remember(is_inside ? (is_backward ? regexp.__search_backward(text, offset) : regexp.__search(text, offset)) : nil)
      match ? match.__begin(0) : -1
    end

    #: (int, VALUE) -> VALUE
    def self.rb_reg_nth_match(index, match) = match&.__group(index)
    #: (int, VALUE) -> VALUE
    def self.rb_reg_nth_defined(index, match) = (!match.__group(index).nil? if match && index.abs < match.size)
    #: (VALUE, VALUE) -> int
    def self.rb_reg_backref_number(match, name) = Primitive.integer?(name) ? name : match.__named(name)
    def self.rb_reg_last_match(match) = match&.__group(0)
    def self.rb_reg_match_pre(match) = match&.__before
    def self.rb_reg_match_post(match) = match&.__after
    def self.rb_reg_match_last(match) = match&.__last_group

    # A MatchData is never used again for another match.
    #: (VALUE) -> void
    def self.rb_match_busy(_match) = nil
  end
end
