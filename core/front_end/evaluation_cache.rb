# autoload: Internal::EvaluationCache

module Internal
  # The images of evaluated texts. Recent ones are kept in memory, since a template is evaluated again and again.
  #
  # A text may hold secrets, so only two kinds go to the disk: one that is a file's contents, such as a gemspec; and one
  # that a file evaluates as it loads, if it has no word that the loaded files lack.
  module EvaluationCache
    MOST_RECENT_BYTES = 1 << 20
    MOST_UNREAD_FILES = 5000
    SIZE_BYTES = 4

    # What one file evaluates as it loads, which is one entry of the ImageCache: the count of texts that could not be kept,
    # and then each key and image after its size.
    class Batch
      attr_reader :thread

      def initialize(path)
        @path = path
        @thread = Thread.current
      end

      def fetch(key, source)
        read unless @stored
        @used[key] ||= @stored.fetch(key) { yield.tap { @fresh[key] = source.dup } }
      end

      def save
        return if @stored.nil? || @fresh.size == @refused_count

        refused = @fresh.reject { |_, source| EvaluationCache.public?(source) }
        parts = [Primitive.bytes_from_word(refused.size, SIZE_BYTES)]
        @used.each do |key, image|
          [key, image].each { parts << Primitive.bytes_from_word(it.bytesize, SIZE_BYTES) << it } unless refused.key?(key)
        end
        ImageCache.write(name, [], Primitive.bytes_join("", parts))
      end

      private

      def name = "#{@path} evaluates"

      def read
        @stored, @used, @fresh = {}, {}, {}
        @entry = ImageCache.read(name, []) or return
        @offset = 0
        @refused_count = next_size
        @stored[take(next_size)] = take(next_size) while @offset < @entry.bytesize
      end

      def take(size) = Primitive.string_byteslice(@entry, (@offset += size) - size, size)
      def next_size = Primitive.bytes_to_word(take(SIZE_BYTES))
    end

    @recent = {}
    @recent_bytes = 0
    @unread_files = [] # those whose words the vocabulary lacks so far

    # It is held weakly, since a file's code keeps its classes alive.
    def self.note_file(code)
      read_files if @unread_files.size == MOST_UNREAD_FILES
      @unread_files << Primitive.weak_new(code, 0)
    end

    def self.read_files
      Primitive.vocabulary_extend(Lists.select(Lists.map(@unread_files) { Primitive.weak_get(it) }) { !Primitive.undefined?(it) })
      @unread_files.clear
    end

    def self.during(path)
      return yield unless Compiler.keeps_cache?

      outer = @batch
      begin
        batch = @batch = Batch.new(path)
        yield
        batch.save
      ensure
        @batch = outer
      end
    end

    # Yields for a new image. The key has all that it is made from.
    def self.fetch(key, source, path)
      recent(key) do
        if Embedded.any?
          Archive.evaluated(key) || yield
        elsif (file = file_of(source, path))
          ImageCache.read("#{file} as text", [key]) || yield.tap { |image| keep_file(file, source, key, image) }
        elsif @batch && Primitive.same?(@batch.thread, Thread.current)
          @batch.fetch(key, source) { yield }
        else
          yield
        end
      end
    end

    def self.recent(key)
      @recent.fetch(key) do
        image = yield
        if (@recent_bytes += key.bytesize + image.bytesize) > MOST_RECENT_BYTES
          @recent.clear
          @recent_bytes = 0
          image
        else
          @recent[Primitive.freeze(key)] = image
        end
      end
    end

    # The file that the text may be the contents of.
    def self.file_of(source, path)
      file = path.start_with?("<internal:/") ? path[10...-1] : path
      return unless Paths.absolute?(file) && Compiler.keeps_cache? && Primitive.string_find_byte(file, 0, 0) < 0

      file if Primitive.regular_file_size(file) == source.bytesize
    end

    def self.keep_file(file, source, key, image)
      ImageCache.write("#{file} as text", [key], image) if Compiler.bytes(Files.read(file)) == Compiler.bytes(source)
    rescue SystemCallError
      nil
    end

    def self.public?(source)
      read_files
      Primitive.in_vocabulary?(source)
    end
  end
end
