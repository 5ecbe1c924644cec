# autoload: Internal::TestCommands
module Internal
  # Kernel#test.
  module TestCommands
    QUERIES = {
      "b" => :blockdev?, "c" => :chardev?, "d" => :directory?, "e" => :exist?, "f" => :file?, "g" => :setgid?,
      "G" => :grpowned?, "k" => :sticky?, "l" => :symlink?, "o" => :owned?, "O" => :owned?, "p" => :pipe?,
      "r" => :readable?, "R" => :readable_real?, "s" => :size?, "S" => :socket?, "u" => :setuid?, "w" => :writable?,
      "W" => :writable_real?, "x" => :executable?, "X" => :executable_real?, "z" => :zero?, "A" => :atime,
      "M" => :mtime, "C" => :ctime, "-" => :identical?
    }
    ORDERS = { "<" => -1, "=" => 0, ">" => 1 }

    def self.run(command, files)
      command = Primitive.string?(command) && !command.empty? ? command[0] : (Convert.to_c_int(command) & 0xff).chr
      raise ArgumentError, "unknown command '#{command}'" unless QUERIES.key?(command) || ORDERS.key?(command)

      count = ORDERS.key?(command) || command == "-" ? 2 : 1
      raise Errors.arity(files.size + 1, count + 1, count + 1) unless files.size == count
      return File.__send__(QUERIES[command], *files) if QUERIES.key?(command)

      first, second = files.map { |file| Status.of(file) }
      first && second ? (first.mtime <=> second.mtime) == ORDERS[command] : false
    end
  end
end
