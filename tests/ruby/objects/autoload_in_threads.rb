require "tmpdir"

$started = Queue.new
Dir.mktmpdir do |folder|
  path = File.join(folder, "slow.rb")
  File.write(path, <<~RUBY)
    class Slow
      $started << true
      10.times { Thread.pass }
      def self.ready? = true
    end
  RUBY
  autoload :Slow, path

  # It must wait for the file's end, although the class exists by then.
  other = Thread.new do
    $started.pop
    Slow.ready?
  end
  p Slow.ready?, other.value
end
