# autoload: Internal::Library_openssl

module Internal
  module Crypto
    # Serves the `password` callback: from a String, or else from a block, or else from the terminal. It asks only once,
    # however many ways of reading a key are tried.
    class Password
      def initialize(text, block)
        @answers = text.nil? ? [] : [Convert.to_str(text)]
        @block = block
      end

      def to_proc
        proc do |_, room, capacity, is_writing|
          capacity = Crypto.unsigned(capacity)
          @answers << ask(room, capacity, Crypto.unsigned(is_writing) != 0) if @answers.empty?
          answer = @answers[0]
          next unless answer && answer.bytesize <= capacity

          Crypto.reading(answer) { |bio| Crypto.int(:BIO_read, bio, room, capacity) }
          answer.bytesize
        end
      end

      private

      def ask(room, capacity, is_writing)
        return ask_block(capacity, is_writing) if @block

        size = Crypto.int(:PEM_def_callback, room, capacity, is_writing, nil)
        Crypto.bytes(room, size) if size >= 0
      end

      # As in CRuby, a block that raises has given no password.
      def ask_block(capacity, is_writing)
        while true
          answer = @block.call(is_writing)
          return answer if answer.nil? || (answer = Convert.to_str(answer)).bytesize <= capacity
        end
      rescue StandardError
        nil
      end
    end
  end
end
