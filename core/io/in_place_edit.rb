# autoload: Internal::InPlaceEdit
module Internal
  # `ruby -i`. Output goes to a new file, which takes the original's place only when it is complete. So a program that
  # fails, or is killed, leaves the file as it was.
  class InPlaceEdit
    attr_reader :output

    # Nil, after a warning, if the file cannot be edited.
    def self.start(path, suffix)
      new(Paths.expand(path, nil, false), suffix)
    rescue SystemCallError => error
      Warnings.warn("Can't do inplace edit of #{path}: #{error.message}, skipping file")
      nil
    end

    def initialize(path, suffix)
      @path = path
      @suffix = suffix
      @draft = Paths.join([Paths.directory(path), ".edit-#{Primitive.sys_getpid}-#{Primitive.wall_clock}"])
      original = Status.of!(path, nil)
      @output = File.new(@draft, Posix::O_WRONLY | Posix::O_CREAT | Posix::O_EXCL, 0o600)
      Primitive.sys_chown(@draft, original.uid, original.gid, true)
      Primitive.sys_chmod(@draft, original.mode, true)
      @previous_output, $stdout = $stdout, @output
      @owner = Primitive.sys_getpid
      Termination.finally { |succeeded| succeeded ? commit : discard }
    end

    def commit
      return unless close_draft

      File.rename(@path, @path + @suffix) unless @suffix.empty?
      File.rename(@draft, @path)
    end

    def discard
      Primitive.sys_unlink(@draft) if close_draft
    end

    private

    def close_draft
      return false if @finished || @owner != Primitive.sys_getpid

      @finished = true
      $stdout = @previous_output if Primitive.same?($stdout, @output)
      @output.close
      true
    rescue SystemCallError
      Primitive.sys_unlink(@draft)
      raise
    end
  end
end
