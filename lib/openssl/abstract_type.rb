# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # One of libcrypto's structures, such as X509, with the Ruby class that stands for it. `functions` names those that
    # make, free, copy, read and write it.
    #
    # Each object owns its structure, and what is taken out of another structure is a copy. An object that was only
    # allocated gets a blank one, or raises if there is no `new` function.
    class Type
      def initialize(klass, label, error, **functions)
        @class = klass
        @label = label
        @error = error
        @functions = functions
        define_methods
      end

      def create(name, *arguments) = Crypto.create(@error, @functions[:free], name, *arguments)
      def own(handle) = @class.allocate.tap { |object| NativeState.attach(object, handle) }
      def wrap(address) = (own(copy(address)) unless address == 0)
      def wrap_all(stack) = (Crypto.items(stack).map { |address| wrap(address) } unless stack == 0)
      def parse(der) = Crypto.parse(@error, @functions[:free], @functions[:from_der], der)

      def copy(address)
        @functions[:copy] ? create(@functions[:copy], address) : parse(Crypto.der(@error, @functions[:to_der], address))
      end

      # The class is checked, which keeps a wrong pointer from reaching the library.
      def handle(object)
        NativeState.of(Crypto.expect(object, @class, "OpenSSL/#{@label}")) ||
          NativeState.attach(object, create(@functions[:new] || raise("#{@label} wasn't initialized!")))
      end

      def handles(list) = Crypto.expect(list, Array).map { |object| handle(object) }

      def replace(object, handle)
        Primitive.check_frozen(object)
        NativeState.attach(object, handle)
        object
      end

      # Yields a STACK_OF the objects' structures.
      def stacked(list)
        items = handles(list)
        Crypto.using(Crypto.stack(items)) { |stack| yield stack }
      ensure
        items&.clear # they had to live until here
      end

      # From DER or PEM.
      def read(source)
        bytes = Crypto.input(source)
        found = LIBRARY.create(@functions[:free], @functions[:from_der], nil, Crypto.cell(bytes), bytes.bytesize)
        return found if found
        raise Crypto.failure(@error, @functions[:from_der]) unless @functions[:from_pem]

        Crypto.clear_errors
        Crypto.reading(bytes) { |bio| create(@functions[:from_pem], bio, nil, nil, nil) }
      end

      def der(object) = Crypto.der(@error, @functions[:to_der], handle(object))

      def write(object, role)
        Crypto.printed { |bio| Crypto.check(@error, @functions[role], bio, handle(object)) }
      end

      private

      def define_methods
        type = self
        @class.define_method(:__handle) { type.handle(self) }
        define_call(@error)
        @class.define_method(:to_der) { type.der(self) } if @functions[:to_der]
        @class.define_method(:to_pem) { type.write(self, :to_pem) } if @functions[:to_pem]
        @class.define_method(:to_text) { type.write(self, :to_text) } if @functions[:to_text]
        return unless @functions[:copy] || @functions[:from_der]

        @class.define_method(:initialize_copy) { |other| type.replace(self, type.copy(type.handle(other))) }
      end

      def define_call(error)
        @class.define_method(:__call) { |name, *arguments| Crypto.check(error, name, __handle, *arguments) }
      end
    end
  end
end
