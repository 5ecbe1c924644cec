# autoload: Internal::Archive

module Internal
  # A binary's compressed files, whose format src/pyrope/commands/requires/archive.py describes.
  module Archive
    MODE = 0
    TEXT = 1
    IMAGE = 2

    @rows = {}
    if Primitive.program_has_archive
      @index = Primitive.archive_block(-1)
      start = 4 + (12 * Primitive.bytes_to_word(Primitive.string_byteslice(@index, 0, 4)))
      names = Primitive.string_byteslice(@index, start, @index.bytesize - start).split("\0")
      row = -1
      while (name = names[row += 1])
        Primitive.string_set_encoding(name, Encodings::UTF_8)
        @rows[name.start_with?("/") ? name.freeze : Embedded.relocate(name)] = row
      end
    end

    def self.paths = @rows.keys
    def self.mode(path) = field(path, MODE)
    def self.folder?(path) = (mode(path) || 0) & Posix::S_IFDIR != 0
    def self.text?(path) = !field(path, TEXT).nil?
    def self.source?(path) = !field(path, IMAGE).nil?
    def self.size(path) = (offset = field(path, TEXT)) && Primitive.archive_block_size(offset)
    def self.text(path) = (offset = field(path, TEXT)) && Primitive.archive_block(offset)
    def self.image(path) = (offset = field(path, IMAGE)) && Primitive.archive_block(offset)

    # Nil for what is absent.
    def self.field(path, column)
      row = @rows[path] or return
      value = Primitive.bytes_to_word(Primitive.string_byteslice(@index, 4 + (12 * row) + (4 * column), 4))
      value unless value == 0xffff_ffff
    end
  end
end
