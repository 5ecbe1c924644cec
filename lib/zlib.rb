# autoload: Internal::Library_zlib

module Zlib
  library = SharedLibrary.zlib

  VERSION = "3.2.3"
  ZLIB_VERSION = SharedLibrary.text(library.word(:zlibVersion)).freeze
  {
    BINARY: 0, ASCII: 1, TEXT: 1, UNKNOWN: 2, NO_COMPRESSION: 0, BEST_SPEED: 1, BEST_COMPRESSION: 9,
    DEFAULT_COMPRESSION: -1, FILTERED: 1, HUFFMAN_ONLY: 2, RLE: 3, FIXED: 4, DEFAULT_STRATEGY: 0, MAX_WBITS: 15,
    DEF_MEM_LEVEL: 8, MAX_MEM_LEVEL: 9, NO_FLUSH: 0, SYNC_FLUSH: 2, FULL_FLUSH: 3, FINISH: 4, OS_CODE: 3, OS_MSDOS: 0,
    OS_AMIGA: 1, OS_VMS: 2, OS_UNIX: 3, OS_VMCMS: 4, OS_ATARI: 5, OS_OS2: 6, OS_MACOS: 7, OS_ZSYSTEM: 8, OS_CPM: 9,
    OS_TOPS20: 10, OS_WIN32: 11, OS_QDOS: 12, OS_RISCOS: 13, OS_UNKNOWN: 255
  }.each { |name, value| const_set(name, value) }

  class Error < StandardError; end
  %i[StreamEnd NeedDict DataError StreamError MemError BufError VersionError InProgressError].each do |name|
    const_set(name, Class.new(Error))
  end

  module_function

  def zlib_version = ZLIB_VERSION.dup
  def crc32(text = nil, initial = nil) = Zlib.__checksum(:crc32_z, text, initial, 0)
  def adler32(text = nil, initial = nil) = Zlib.__checksum(:adler32_z, text, initial, 1)
  def crc32_combine(*numbers) = SharedLibrary.zlib.word(:crc32_combine, *numbers.map { Convert.to_long(it) })
  def adler32_combine(*numbers) = SharedLibrary.zlib.word(:adler32_combine, *numbers.map { Convert.to_long(it) })
  def crc_table = Primitive.memory_string(SharedLibrary.zlib.word(:get_crc_table), 1024, Encodings::BINARY).unpack("L*")
  def deflate(text, level = DEFAULT_COMPRESSION, &block) = Deflate.deflate(text, level, &block)
  def inflate(text, &block) = Inflate.inflate(text, &block)

  def self.__checksum(function, text, initial, start)
    initial = initial.nil? ? start : Convert.to_int(initial)
    unless Primitive.fixnum?(initial)
      raise RangeError, "bignum too big to convert into 'unsigned long'" if initial >= 1 << 64
      raise RangeError, "bignum out of range of unsigned long" if initial < -1 << 63
    end

    initial &= 0xffff_ffff
    return start if text.nil?

    text = Primitive.kind_of?(text, IO) ? text.read : Convert.to_str(text)
    SharedLibrary.zlib.word(function, initial, text, text.bytesize)
  end
end
