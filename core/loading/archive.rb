# autoload: Internal::Archive

module Internal
  # A binary's files, whose format src/pyrope/commands/requires/archive.py describes.
  module Archive
    MODE = 0
    TEXT = 1
    IMAGE = 2
    UNIT = 3

    # The libraries' files are looked up in the index as it is. The program's own follow them, and move with the binary.
    @own_rows = {}
    row = Primitive.archive_first_row(Program::RELOCATED)
    while row && row < Primitive.archive_row_count
      @own_rows[Embedded.relocate(Primitive.archive_name(row))] = row
      row += 1
    end

    def self.own_paths = @own_rows.keys
    def self.row(path) = @own_rows[path] || Primitive.archive_row(path)
    def self.mode(path) = field(path, MODE)
    def self.folder?(path) = (mode(path) || 0) & Posix::S_IFDIR != 0
    def self.text?(path) = !field(path, TEXT).nil?
    def self.size(path) = (offset = field(path, TEXT)) && Primitive.archive_block_size(offset)
    def self.text(path) = (offset = field(path, TEXT)) && Primitive.archive_block(offset)

    def self.source?(path)
      row = row(path) or return false
      !(Primitive.archive_field(row, UNIT) || Primitive.archive_field(row, IMAGE)).nil?
    end

    def self.code(path)
      return Primitive.program_code(field(path, UNIT)) if field(path, UNIT)

      (offset = field(path, IMAGE)) && Origins.file(Primitive.code_load(Primitive.archive_block(offset)), nil)
    end

    # The image of a text that a training run evaluated: see evaluations.py.
    def self.evaluated(key) = (offset = field("%evaluated/#{Primitive.string_checksum(key)}", IMAGE)) && Primitive.archive_block(offset)

    # Nil for what is absent.
    def self.field(path, column) = path && (row = row(path)) && Primitive.archive_field(row, column)
  end
end
