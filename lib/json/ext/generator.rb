# autoload: Internal::Library_json__ext__generator

module Internal
  module JsonWriting
    ESCAPES_SCRIPTS = Abi::JSON_ESCAPES_SCRIPTS
    ESCAPES_NON_ASCII = Abi::JSON_ESCAPES_NON_ASCII
    TRUSTS_SUBCLASS = Abi::JSON_TRUSTS_SUBCLASS

    # For the `to_json` of JSON's own kinds of value, which their subclasses inherit.
    def self.builtin(value, state) = JSON::Ext::Generator::State.from_state(state).__write(value, TRUSTS_SUBCLASS, nil)

    # Whether it is a String, Hash or Array with no class of its own, not even a singleton class.
    def self.plain?(value)
      kind = Primitive.dispatch_class(value)
      Primitive.same?(kind, String) || Primitive.same?(kind, Hash) || Primitive.same?(kind, Array)
    end

    def self.malformed(text) = JSON::GeneratorError.new("source sequence is illegal/malformed utf-8", text)

    def self.utf8(text)
      encoding = Primitive.string_encoding(text)
      raise malformed(text) if encoding == Encodings::UTF_8 || encoding == Encodings::US_ASCII

      relabelled = Primitive.string_copy_as(text, Encodings::UTF_8)
      unless encoding == Encodings::BINARY && Primitive.string_is_valid(relabelled)
        return Transcode.convert(text, encoding, Encodings::UTF_8, nil)
      end

      Warnings.warn("JSON.generate: UTF-8 string passed as BINARY, this will raise an encoding error in json 3.0")
      relabelled
    rescue EncodingError => error
      raise JSON::GeneratorError.new(error.message, text)
    end
  end
end

module JSON
  module Ext
    module Generator
      class State
        def self.from_state(options)
          Primitive.kind_of?(options, self) ? options : new(Primitive.hash?(options) ? options : nil)
        end

        def self.generate(value, options, io) = new(options).generate(value, io)

        def generate(value, io = nil)
          text = __write(value, 0, nil)
          return text if io.nil?

          io.write(text)
          io
        end

        def __write(value, flags, depth)
          flags |= JsonWriting::ESCAPES_SCRIPTS if @__script_safe
          flags |= JsonWriting::ESCAPES_NON_ASCII if @__ascii_only
          if @__indent || @__space || @__space_before || @__object_nl || @__array_nl
            layout = [@__indent || "", @__space || "", @__space_before || "", @__object_nl || "", @__array_nl || ""]
          end
          Primitive.json_write(self, value, layout, flags, depth || @__depth || 0, @__max_nesting || 100)
        end

        # The runtime calls the next four.

        def __utf8(text) = __converts? ? Convert.to_str(__replacement_for(text)) : JsonWriting.utf8(text)

        # For a key that is not plain text. Gives a String, which is then written as a value would be.
        def __key_text(key)
          is_converted = __converts? && !Primitive.string?(key)
          key = @__as_json.call(key, true) if is_converted
          is_text = Primitive.string?(key) || Primitive.symbol?(key)
          raise __refusal(key, "as object key in JSON") if @__strict && !is_text

          text = Primitive.string?(key) && JsonWriting.plain?(key) ? key : Convert.to_str(key.to_s)
          return text if Primitive.json_text?(text)
          return JsonWriting.utf8(text) if is_converted || !__converts?

          text = __replacement_for(text)
          Primitive.string?(text) ? text : raise(__refusal(text, "as object key in JSON"))
        end

        def __check_keys(table)
          JSON.__send__(:on_mixed_keys_hash, table, @__allow_duplicate_key == false) unless @__allow_duplicate_key
        end

        def __text_for(value, depth)
          if Primitive.float?(value)
            return Primitive.float_to_string(value) if @__allow_nan
          elsif Primitive.bignum?(value)
            return Convert.to_str(value.__send__(:to_s))
          elsif Primitive.symbol?(value) && (@__strict || Methods.builtin?(value, :to_json))
            return __write(Primitive.symbol_name(value), 0, depth)
          elsif Primitive.same?(Primitive.dispatch_class(value), JSON::Fragment)
            return Convert.to_str(value.json)
          elsif Primitive.string?(value) && JsonWriting.plain?(value)
            return __converts? ? __converted_text(__replacement_for(value), depth) : __write(__utf8(value), 0, depth)
          end
          return __own_text(value, depth) unless @__strict || Primitive.float?(value)

          __converted_text(__converts? ? @__as_json.call(value, false) : value, depth)
        end

        def __converts? = @__strict && @__as_json

        def __refusal(value, place)
          JSON::GeneratorError.new("#{Primitive.dispatch_class(value)} not allowed #{place}", value)
        end

        # What `as_json` makes of a String that is not UTF-8.
        def __replacement_for(text)
          replacement = @__as_json.call(text, false)
          return JsonWriting.utf8(text) if Primitive.same?(replacement, text)
          return replacement if !Primitive.string?(replacement) || Primitive.json_text?(replacement)

          raise JsonWriting.malformed(text)
        end

        # `as_json` has had its one chance, so the value must now be of one of JSON's own kinds.
        def __converted_text(value, depth)
          case value
          when ::Float
            raise JSON::GeneratorError.new("#{value} not allowed in JSON", value) unless value.finite? || @__allow_nan
          when ::Integer, ::Symbol, JSON::Fragment, nil, true, false then nil
          else
            raise __refusal(value, "in JSON") unless JsonWriting.plain?(value)
            raise JsonWriting.malformed(value) if Primitive.string?(value) && !Primitive.json_text?(value)
          end
          __write(value, 0, depth)
        end

        # `to_json` gets a copy of the state, since it may change the depth.
        def __own_text(value, depth)
          unless Convert.responds?(value, :to_json)
            return __write(Convert.to_str(value.to_s), JsonWriting::TRUSTS_SUBCLASS, depth)
          end

          text = value.__send__(:to_json, dup.__at_depth(depth))
          Primitive.string?(text) ? text : raise(Errors.wrong_type(text, "String"))
        end

        def __at_depth(depth)
          @__depth = depth
          self
        end

        def indent = @__indent || ""
        def space = @__space || ""
        def space_before = @__space_before || ""
        def object_nl = @__object_nl || ""
        def array_nl = @__array_nl || ""
        def as_json = @__as_json || false
        def depth = @__depth || 0
        def max_nesting = @__max_nesting || 100
        def buffer_initial_length = @__buffer_initial_length || 1024
        def check_circular? = max_nesting != 0
        def allow_nan? = @__allow_nan ? true : false
        def ascii_only? = @__ascii_only ? true : false
        def script_safe? = @__script_safe ? true : false
        def strict? = @__strict ? true : false
        alias script_safe script_safe?
        alias escape_slash script_safe?
        alias escape_slash? script_safe?
        alias strict strict?

        text = Kernel.lambda do |value|
          raise Errors.wrong_type(value, "String") if value && !Primitive.string?(value)

          Strings.snapshot(value) if value && !value.empty?
        end
        count = ->(value) { value ? Convert.to_long(value) : 0 }
        flag = ->(value) { value ? true : false }
        SETTINGS = {
          indent: [:@__indent, text], space: [:@__space, text], space_before: [:@__space_before, text],
          object_nl: [:@__object_nl, text], array_nl: [:@__array_nl, text], depth: [:@__depth, count],
          max_nesting: [:@__max_nesting, count], buffer_initial_length: [:@__buffer_initial_length, count],
          allow_nan: [:@__allow_nan, flag], ascii_only: [:@__ascii_only, flag], strict: [:@__strict, flag],
          script_safe: [:@__script_safe, flag], escape_slash: [:@__script_safe, flag],
          as_json: [:@__as_json, ->(value) { value && value.to_proc }],
          allow_duplicate_key: [:@__allow_duplicate_key, flag]
        }
        private_constant :SETTINGS

        (SETTINGS.keys - [:allow_duplicate_key]).each do |name|
          define_method(:"#{name}=") { |value| _configure(name => value) }
        end

        private

        def allow_duplicate_key? = @__allow_duplicate_key

        def _configure(options)
          Primitive.check_frozen(self)
          options.each_pair do |name, value|
            variable, check = SETTINGS[name]
            next if variable.nil?

            value = check.call(value)
            Primitive.ivar_set(self, variable, value) unless name == :buffer_initial_length && value <= 0
          end
          self
        end
      end

      module GeneratorMethods
        module Object
          def to_json(state = nil) = Convert.to_s(self).to_json(State.from_state(state))
        end

        %i[Hash Array String Integer Float TrueClass FalseClass NilClass].each do |name|
          const_set(name, Module.new { def to_json(state = nil) = JsonWriting.builtin(self, state) })
        end
      end
    end
  end
end
