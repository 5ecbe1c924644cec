# autoload: Internal::Library_openssl

# The native half of the openssl gem, over libssl and libcrypto. The gem's own Ruby half runs on top of it.
module Internal
  # Calls into libssl, through which libcrypto's functions are found too. Failures become exceptions of class `error`.
  #
  # Always name a function by a Symbol literal: that is how `--static` knows to link it.
  module Crypto
    LIBRARY = SharedLibrary.ssl
    LARGEST_DIGEST = 64
    BIO_PENDING = 10
    BIO_FLUSH = 11
    ERROR_HAS_TEXT = 2

    # Each kind of callback, with the result by which it reports a failure.
    REFUSALS = {
      name: 0, password: -1, progress: 0, store_verify: 0, verify: 0, server_name: 2, alpn_select: 2, npn_offer: 2,
      npn_select: 2, client_certificate: 0, new_session: 0, find_session: 0, remove_session: 0, key_log: 0, state: 0,
      dh_parameters: 0, serial: 0, time: 0
    }.freeze
    CALLBACKS = REFUSALS.keys.freeze

    def self.int(name, *arguments) = Primitive.library_call(LIBRARY.function(name), arguments, true)
    def self.word(name, *arguments) = Primitive.library_call(LIBRARY.function(name), arguments, false)
    def self.pointer(...) = word(...).nonzero?
    def self.text(...) = text_at(word(...))
    def self.text_at(address) = SharedLibrary.text(address, Encodings::BINARY)
    def self.take_text(address) = text_at(address).tap { int(:CRYPTO_free, address, nil, 0) }
    def self.c_string(text) = SharedLibrary.c_string(Posix.c_string(text))
    def self.c_path(path) = c_string(File.path(path))
    def self.clear_errors = int(:ERR_clear_error)

    def self.check(error, name, *arguments)
      result = Primitive.library_call(LIBRARY.function(name), arguments, true)
      result > 0 ? result : raise(failure(error, name))
    end

    # For a function that answers 1 or 0, and is negative if it cannot tell.
    def self.ask(error, name, *arguments)
      result = int(name, *arguments)
      raise failure(error, name) if result < 0

      clear_errors
      result == 1
    end

    def self.create(error, destructor, name, *arguments)
      LIBRARY.create(destructor, name, *arguments) || raise(failure(error, name))
    end

    def self.adopt(destructor, address) = Primitive.resource_adopt(address, LIBRARY.function(destructor))

    # Frees a resource as soon as the block is done with it.
    def self.using(resource)
      yield resource
    ensure
      Primitive.resource_release(resource)
    end

    def self.callback(kind) = Primitive.library_callback(CALLBACKS.index(kind), REFUSALS[kind])

    # Calls a function that may call back. The handler takes an index into CALLBACKS, and the callback's arguments.
    def self.handled(name, *arguments, &handler) = call_handled(name, arguments, true, handler)
    def self.handled_word(name, *arguments, &handler) = call_handled(name, arguments, false, handler)

    def self.call_handled(name, arguments, is_int, handler)
      result = Primitive.library_call_handled(LIBRARY.function(name), arguments, is_int, handler)
    ensure
      clear_errors unless result # the library's complaints about a handler that jumped
    end

    # For a handler, during a long computation.
    def self.allow_interrupts
      return unless Primitive.signals_want_attention

      Scheduler.preempt
      Scheduler.check_interrupts
    end

    # Only the low half of a callback's `int` argument is defined.
    def self.unsigned(word) = word & 0xffffffff

    # Empties the library's error queue. Each entry is where it happened, and why.
    def self.take_errors
      function, data, flags = cell, cell, cell
      entries = []
      while (code = word(:ERR_get_error_all, nil, nil, function, data, flags)) != 0
        place = ["error", format("%08X", code), text(:ERR_lib_error_string, code), text_at(load(function))].join(":")
        detail = text_at(load(data)) if load_int(flags) & ERROR_HAS_TEXT != 0
        reason = text(:ERR_reason_error_string, code) || "(null)"
        entries << [place, detail.nil? || detail.empty? ? reason : "#{reason} (#{detail})"]
        detail = nil
      end
      entries
    end

    def self.failure(error, context = nil)
      entries = take_errors
      exception = error.new([context, entries.last&.last].compact.join(": "))
      Primitive.ivar_set(exception, :@errors, entries.map { |entry| entry.join(":") })
      exception
    end

    # A word of memory for a function to read or fill in.
    def self.cell(value = nil)
      result = Primitive.resource_allocate(8, 0, 0)
      store(result, value) if value
      result
    end

    def self.load(base, offset = 0) = Primitive.memory_load(base, offset, 8)
    def self.load_int(base, offset = 0) = Primitive.memory_load(base, offset, 4)
    def self.store(base, value) = Primitive.memory_store(base, 0, 8, value)
    def self.bytes(base, size) = Primitive.memory_string(base, size, Encodings::BINARY)

    # A String for a function to fill in.
    def self.room(size)
      raise ArgumentError, "negative string size (or size too big)" if size < 0

      result = Primitive.string_buffer(size, Encodings::BINARY)
      Primitive.string_resize(result, size)
      result
    end

    # Yields room for `capacity` bytes, and a cell that holds that number and takes the count that was written.
    def self.output(capacity)
      result, count = room(capacity), cell(capacity)
      yield result, count
      Primitive.string_resize(result, load_int(count))
      result
    end

    # For a function that tells the size of its output when it is given no room.
    def self.measured_output(&)
      yield nil, count = cell
      output(load(count), &)
    end

    # Yields a BIO that reads the bytes.
    def self.reading(bytes, &)
      copy = room(0) << bytes.b
      using(create(OpenSSL::OpenSSLError, :BIO_free, :BIO_new_mem_buf, copy, length(copy)), &)
    ensure
      copy&.clear
    end

    def self.unread(bio) = word(:BIO_ctrl, bio, BIO_PENDING, 0, nil)
    def self.drain(bio) = room(unread(bio)).tap { |result| int(:BIO_read, bio, result, result.bytesize) }

    # What the block writes to the BIO that it is given.
    def self.printed
      using(create(OpenSSL::OpenSSLError, :BIO_free, :BIO_new, word(:BIO_s_mem))) do |bio|
        yield bio
        drain(bio)
      end
    end

    # By an `i2d_` function.
    def self.der(error, name, object)
      result = room(check(error, name, object, nil))
      check(error, name, object, cell(result))
      result
    end

    # By a `d2i_` function.
    def self.parse(error, destructor, name, der) = create(error, destructor, name, nil, cell(der), der.bytesize)

    # For a function that takes a length as an `int`.
    def self.length(string) = Convert.to_c_int(string.bytesize)
    def self.with_length(value) = [string = Convert.to_str(value), length(string)]
    def self.encoded(value) = Convert.to_str(Convert.responds?(value, :to_der) ? value.to_der : value)
    def self.input(value) = Primitive.kind_of?(value, IO) ? value.read : encoded(value)

    def self.expect(object, klass, label = klass.name)
      Primitive.kind_of?(object, klass) ? object : raise(Errors.wrong_type(object, label))
    end

    # The addresses in a STACK_OF.
    def self.items(stack)
      Array.new([int(:OPENSSL_sk_num, stack), 0].max) { |index| word(:OPENSSL_sk_value, stack, index) }
    end

    # A STACK_OF that does not own its items: the caller keeps `handles` for as long as it is used.
    def self.stack(handles)
      result = create(OpenSSL::OpenSSLError, :OPENSSL_sk_free, :OPENSSL_sk_new_null)
      handles.each { |handle| check(OpenSSL::OpenSSLError, :OPENSSL_sk_push, result, handle) }
      result
    end

    def self.algorithm_names(kind)
      names = []
      handled(:OBJ_NAME_do_all_sorted, kind, callback(:name), nil) { |_, entry| names << text_at(load(entry, 8)) }
      names
    end

    def self.define_constants(owner, prefix, table)
      table.each { |name, value| owner.const_set("#{prefix}#{name}", value) }
    end

    int(:OPENSSL_init_ssl, 0, nil)
  end
end

module OpenSSL
  class OpenSSLError < StandardError
    attr_reader :errors

    def detailed_message(**)
      return super if @errors.nil? || @errors.empty?

      [super, "OpenSSL error queue reported #{@errors.size} errors:", *@errors].join("\n")
    end
  end

  OPENSSL_VERSION = OPENSSL_LIBRARY_VERSION = Crypto.text(:OpenSSL_version, 0).freeze
  OPENSSL_VERSION_NUMBER = Crypto.word(:OpenSSL_version_num)
  OPENSSL_FIPS = true

  def self.fixed_length_secure_compare(first, second)
    first, second = Convert.to_str(first), Convert.to_str(second)
    raise ArgumentError, "inputs must be of equal length" unless first.bytesize == second.bytesize

    Crypto.int(:CRYPTO_memcmp, first, second, first.bytesize) == 0
  end

  module_function

  def errors = Crypto.take_errors.map { |entry| entry.join(":") }
  def debug = Primitive.ivar_get(OpenSSL, :@__debug) || false
  def fips_mode = Crypto.int(:EVP_default_properties_is_fips_enabled, nil) == 1

  def debug=(enabled)
    Primitive.ivar_set(OpenSSL, :@__debug, enabled ? true : false)
  end

  def fips_mode=(enabled)
    Crypto.check(OpenSSLError, :EVP_default_properties_enable_fips, nil, enabled ? 1 : 0)
  end
end
