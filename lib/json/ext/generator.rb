# autoload: Internal::Library_json__ext__generator

module Internal
  module JsonWriting
    # As in runtime/library/json_writer.c.
    ESCAPES_SCRIPTS = 1
    ESCAPES_NON_ASCII = 2
    TRUSTS_SUBCLASS = 4

    # For the `to_json` of JSON's own kinds of value, which their subclasses inherit.
    def self.builtin(value, state) = JSON::Ext::Generator::State.from_state(state).__write(value, TRUSTS_SUBCLASS, nil)

    def self.utf8(text)
      encoding = Primitive.string_encoding(text)
      if encoding == Encodings::UTF_8 || encoding == Encodings::US_ASCII
        raise JSON::GeneratorError.new("source sequence is illegal/malformed utf-8", text)
      end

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

        def __utf8(text) = JsonWriting.utf8(text)

        def __key_text(key)
          return Convert.to_str(key.to_s) if Primitive.string?(key) || !@__strict

          key = @__as_json.call(key, true) if @__as_json
          return Convert.to_s(key) if Primitive.string?(key) || Primitive.symbol?(key)

          raise JSON::GeneratorError.new("#{Convert.class_name(key)} not allowed as object key in JSON", key)
        end

        def __check_keys(table)
          JSON.__send__(:on_mixed_keys_hash, table, @__allow_duplicate_key == false) unless @__allow_duplicate_key
        end

        def __text_for(value, depth)
          if Primitive.float?(value)
            return Primitive.float_to_string(value) if @__allow_nan
          elsif Primitive.symbol?(value) && (@__strict || Methods.builtin?(value, :to_json))
            return __write(Primitive.symbol_name(value), 0, depth)
          elsif Primitive.same?(Primitive.class_of(value), JSON::Fragment)
            return Convert.to_str(value.json)
          elsif __plain?(value)
            return __write(value, JsonWriting::TRUSTS_SUBCLASS, depth)
          end
          @__strict || Primitive.float?(value) ? __converted_text(value, depth) : __own_text(value, depth)
        end

        # It may have a singleton class.
        def __plain?(value)
          kind = Primitive.class_of(value)
          Primitive.same?(kind, ::String) || Primitive.same?(kind, ::Hash) || Primitive.same?(kind, ::Array)
        end

        def __converted_text(value, depth)
          value = @__as_json.call(value, false) if @__strict && @__as_json
          case value
          when ::Float
            return __write(value, 0, depth) if value.finite? || @__allow_nan
          when ::Integer, ::Symbol, JSON::Fragment, nil, true, false then return __write(value, 0, depth)
          else return __write(value, 0, depth) if __plain?(value)
          end
          shown = Primitive.float?(value) ? value : Convert.class_name(value)
          raise JSON::GeneratorError.new("#{shown} not allowed in JSON", value)
        end

        def __own_text(value, depth)
          unless Convert.responds?(value, :to_json)
            return __write(Convert.to_str(value.to_s), JsonWriting::TRUSTS_SUBCLASS, depth)
          end

          text = value.__send__(:to_json, depth == (@__depth || 0) ? self : dup.__at_depth(depth))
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
            Primitive.ivar_set(self, variable, check.call(value)) if variable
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
