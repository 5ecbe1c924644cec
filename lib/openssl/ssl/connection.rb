# autoload: Internal::Library_openssl

module Internal
  module Tls
    # Drives an SSL over a descriptor that does not block.
    class Connection
      SSLError = OpenSSL::SSL::SSLError

      WANT_READ = 2
      WANT_WRITE = 3
      SYSTEM = 5
      ENDED = 6

      RECORD_SIZE = 16 * 1024

      attr_reader :handle

      def initialize(socket, io, context)
        @io = io
        @handle = Crypto.create(SSLError, :SSL_free, :SSL_new, context.__handle)
        @callbacks = Callbacks.new(socket)
        @handler = @callbacks.to_proc
        @is_started = @is_busy = false
      end

      # In these, `patience` is :wait, or else whether to raise instead of returning what is awaited.
      def shake_hands(function, patience)
        Crypto.check(SSLError, :SSL_set_fd, @handle, @io.fileno) unless @is_started
        @is_started = true
        run(function, patience) { |code| raise handshake_failure(function, code) }
      end

      # nil at the end.
      def read(length, patience)
        check_started
        return "".b if length == 0

        room = Crypto.room([length, RECORD_SIZE].min)
        count = run(:SSL_read, patience, room, room.bytesize) do |code|
          return if code == ENDED || (code == SYSTEM && Crypto.word(:ERR_peek_error) == 0)

          raise Crypto.failure(SSLError, "SSL_read")
        end
        return count if Primitive.symbol?(count)

        Primitive.string_resize(room, count)
        room
      end

      def write(data, patience)
        check_started
        return 0 if data.empty?

        # Another thread may change the caller's String while this one waits.
        data = data.dup
        run(:SSL_write, patience, data, [data.bytesize, 1 << 30].min) { raise Crypto.failure(SSLError, "SSL_write") }
      end

      def stop
        call(:SSL_shutdown) if @is_started && !@is_busy && !@io.closed?
        Crypto.clear_errors
      end

      private

      def check_started = @is_started || raise(SSLError, "SSL session is not started yet")

      # The call's positive result, or a Symbol for what it waits for. Yields the code of a failure that is not the
      # system's.
      def run(function, patience, *arguments)
        while true
          result = call(function, *arguments)
          return result if result > 0

          case @code
          when WANT_READ then (awaited = pause(false, patience)) and return awaited
          when WANT_WRITE then (awaited = pause(true, patience)) and return awaited
          else return @code == SYSTEM && @errno != 0 ? raise(system_failure(function)) : yield(@code)
          end
        end
      end

      def call(function, *arguments)
        raise SSLError, "#{function} was called during one of this socket's callbacks" if @is_busy

        @io.fileno # a closed descriptor's number may have been reused
        begin
          @is_busy = true
          Crypto.clear_errors
          result = Crypto.handled(function, @handle, *arguments, &@handler)
          @errno = Primitive.last_errno
          @code = Crypto.int(:SSL_get_error, @handle, result) if result <= 0
          result
        ensure
          @is_busy = false
          @callbacks.report_removals
        end
      end

      def pause(is_writing, patience)
        if patience == :wait
          @io.__stream.await(is_writing ? Posix::POLLOUT : Posix::POLLIN)
          nil
        elsif !patience then is_writing ? :wait_writable : :wait_readable
        elsif is_writing then raise OpenSSL::SSL::SSLErrorWaitWritable, "write would block"
        else raise OpenSSL::SSL::SSLErrorWaitReadable, "read would block"
        end
      end

      def system_failure(function)
        Crypto.clear_errors
        Posix.error(-@errno, (function.name unless function == :SSL_read))
      end

      def handshake_failure(function, code)
        stage = Crypto.text(:SSL_state_string_long, @handle)
        summary = "#{function}#{" SYSCALL" if code == SYSTEM} returned=#{code} errno=#{@errno}"
        error = Crypto.failure(SSLError, "#{summary} peeraddr=#{peer_address} state=#{stage}")
        return error unless error.message.end_with?("certificate verify failed")

        cause = Crypto.text(:X509_verify_cert_error_string, Crypto.word(:SSL_get_verify_result, @handle))
        error.exception("#{error.message} (#{cause})")
      end

      def peer_address
        @io.remote_address.inspect_sockaddr
      rescue SystemCallError, NoMethodError
        "(null)"
      end
    end
  end
end
