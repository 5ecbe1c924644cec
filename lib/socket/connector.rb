# autoload: Internal::Library_socket

module Internal
  # Connects a new socket to one of a host's addresses, within the caller's timeouts.
  class Connector
    # How long one attempt has before the next starts beside it (RFC 8305).
    HEAD_START = 0.25

    class << self
      attr_accessor :races
    end
    @races = [nil, "", "0"].include?(Primitive.sys_getenv("RUBY_TCP_NO_FAST_FALLBACK"))

    # `socket` is the IO to be, which a fiber scheduler sees. `detail` goes in the error if no address answers.
    def initialize(socket, detail, connect_timeout, resolv_timeout = nil, open_timeout = nil)
      if open_timeout && (connect_timeout || resolv_timeout)
        raise ArgumentError, "Cannot specify open_timeout along with connect_timeout or resolv_timeout"
      end

      @socket, @detail, @connect_timeout, @resolv_timeout = socket, detail, connect_timeout, resolv_timeout
      @deadline = Intervals.deadline(open_timeout)
    end

    def connect_by_name(host, port, local_host, local_port, races)
      deadline = @deadline || Intervals.deadline(@resolv_timeout)
      @locals = SocketAddresses.resolve(local_host, local_port, nil, :STREAM, deadline:) if local_host || local_port
      addresses = SocketAddresses.resolve(host, port, nil, :STREAM, deadline:)
      races &&= addresses.size > 1 && !Scheduler.hooks
      @socket.__attach(races ? race(addresses, "#{host}:#{port}") : try_in_turn(addresses))
    end

    def connect_to(address, locals)
      @locals = locals
      @socket.__attach(try_in_turn([address]))
    end

    private

    def try_in_turn(addresses)
      Sockets.first_success(addresses, @detail) do |stream, address|
        @socket.__attach(stream)
        result = bind(stream, address)
        next result if result < 0

        timeout = @connect_timeout
        timeout = Bounds.max(@deadline - Primitive.steady_clock, 0).fdiv(Intervals::BILLION) if @deadline
        Sockets.connect(stream, address.to_sockaddr, timeout) do
          raise timeout_error(address) if Scheduler.expired?(@deadline) || Primitive.same?(address, addresses.last)

          -Posix::ETIMEDOUT
        end
      end
    end

    # The families take turns, and the first connection to be made wins.
    def race(addresses, place)
      six, four = addresses.partition(&:ipv6?)
      waiting = Array.new(addresses.size) { |index| [six[index], four[index]] }.flatten.compact
      @attempts = []
      until waiting.empty? && @attempts.empty?
        unless waiting.empty?
          last_deadline = @deadline || Intervals.deadline(@connect_timeout)
          next unless start_attempt(waiting.shift) || waiting.empty?
        end
        next if @attempts.empty?

        deadline = waiting.empty? ? last_deadline : [@deadline, Intervals.deadline(HEAD_START)].compact.min
        winner = take_winner(deadline) and return winner
        next unless Scheduler.expired?(waiting.empty? ? last_deadline : @deadline)

        raise IO::TimeoutError, "user specified timeout for #{place}"
      end
      raise Posix.error(@failure, @detail)
    ensure
      @attempts.each(&:close)
    end

    def start_attempt(address)
      return false if (@failure = descriptor = Sockets.create(address.pfamily, address.socktype, address.protocol)) < 0

      @attempts << (stream = Sockets.stream(descriptor))
      result = bind(stream, address)
      result = Primitive.sys_connect(descriptor, address.to_sockaddr) if result == 0
      return true if result == 0 || result == -Posix::EINPROGRESS

      @failure = result
      @attempts.pop.close
      false
    end

    def take_winner(deadline)
      events = Scheduler.wait_for_streams(@attempts, [Posix::POLLOUT] * @attempts.size, deadline)
      @attempts.zip(events).each do |stream, occurred|
        next if occurred == 0

        @attempts.delete(stream)
        return stream if (@failure = Sockets.pending_error(stream)) == 0

        stream.close
      end
      nil
    end

    def bind(stream, address)
      return 0 unless @locals

      local = @locals.find { |candidate| candidate.afamily == address.afamily }
      local ? Primitive.sys_bind(stream.descriptor, local.to_sockaddr) : -Posix::EAFNOSUPPORT
    end

    def timeout_error(address)
      message = "user specified timeout for #{address.ip? ? address.ip_unpack.join(":") : address.inspect_sockaddr}"
      Primitive.kind_of?(@socket, Socket) ? Posix.error(-Posix::ETIMEDOUT, message) : IO::TimeoutError.new(message)
    end
  end
end
