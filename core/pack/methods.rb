class Array
  def pack(template, buffer: nil) = Packer.pack(self, template, buffer)
end

class String
  def unpack(template, offset: 0, &)
    block_given? ? Unpacker.each(self, template, offset, &) : Unpacker.unpack(self, template, offset, false)
  end

  def unpack1(template, offset: 0) = Unpacker.unpack(self, template, offset, true)[0]
end
