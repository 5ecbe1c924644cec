# autoload: Internal::Library_io__nonblock

class IO
  def nonblock? = fcntl(Posix::F_GETFL) & Posix::O_NONBLOCK != 0

  def nonblock=(is_on)
    flags = fcntl(Posix::F_GETFL)
    fcntl(Posix::F_SETFL, is_on ? flags | Posix::O_NONBLOCK : flags & ~Posix::O_NONBLOCK)
  end

  def nonblock(is_on = true)
    was_on = nonblock?
    self.nonblock = is_on
    begin
      yield self
    ensure
      self.nonblock = was_on
    end
  end
end
