# autoload: Internal::Paths
module Internal
  # Path names as text. They are taken apart as bytes, so that one with an invalid encoding still works.
  module Paths
    SLASH = 47
    DOT = 46
    TILDE = 126
    MOST_LINKS = 40

    def self.coerce(value)
      unless Primitive.string?(value)
        path = Convert.check_call(value, :to_path)
        value = Convert.to_str(Primitive.undefined?(path) ? value : path)
      end
      check_encoding(value)
      Posix.without_nul(value, "path name")
    end

    def self.check_encoding(path)
      return if Primitive.encoding_extends_ascii(Primitive.string_encoding(path))

      raise Encoding::CompatibilityError, "incompatible character encoding: #{path.encoding}"
    end

    def self.retain(path) = Primitive.freeze(Primitive.string_copy(path))

    # Marks bytes from the system with an encoding, or else with the file system's.
    def self.tag(bytes, encoding = Encodings.external)
      encoding = Encodings::BINARY if encoding == Encodings::US_ASCII && !Primitive.string_is_ascii(bytes)
      Primitive.string_set_encoding(bytes, encoding)
      bytes
    end

    # The same, and then converted to the default internal encoding if there is one and that is possible.
    def self.import(bytes, encoding = Encodings.external)
      tag(bytes, encoding)
      Encodings.internal ? bytes.encode(Encodings.at(Encodings.internal)) : bytes
    rescue EncodingError
      bytes
    end

    def self.absolute?(path) = path.getbyte(0) == SLASH
    def self.components(path) = Primitive.string_copy_as(path, Encodings::BINARY).split("/")
    def self.part(path, start, stop) = Primitive.string_byteslice(path, start, stop - start)

    # The offset before the run of slashes, or of anything else, that ends at `stop`.
    def self.before_slashes(path, stop)
      stop -= 1 while stop > 0 && path.getbyte(stop - 1) == SLASH
      stop
    end

    def self.before_name(path, stop)
      stop -= 1 while stop > 0 && path.getbyte(stop - 1) != SLASH
      stop
    end

    def self.after_slashes(path, start)
      start += 1 while path.getbyte(start) == SLASH
      start
    end

    def self.base(path)
      stop = before_slashes(path, path.bytesize)
      stop == 0 ? part(path, 0, path.empty? ? 0 : 1) : part(path, before_name(path, stop), stop)
    end

    def self.directory(path, levels = 1)
      return Primitive.string_from_byte(DOT, Primitive.string_encoding(path)) if path.empty?

      start = absolute?(path) ? after_slashes(path, 0) - 1 : 0
      stop = path.bytesize
      while levels > 0
        stop = before_slashes(path, before_name(path, before_slashes(path, stop)))
        return Primitive.string_from_byte(absolute?(path) ? SLASH : DOT, Primitive.string_encoding(path)) if stop == 0

        levels -= 1
      end
      part(path, start, stop)
    end

    # Where the extension of a base name starts, or its end. Leading dots do not count.
    def self.extension_start(name)
      first = 0
      first += 1 while name.getbyte(first) == DOT
      offset = name.bytesize - 1
      offset -= 1 while offset > first && name.getbyte(offset) != DOT
      offset > first ? offset : name.bytesize
    end

    def self.without_suffix(name, suffix)
      stop = suffix_start(name, suffix)
      return name unless stop > 0

      Primitive.string_is_boundary(name, stop) ? part(name, 0, stop) : name
    end

    # Any character and a `*` stand for all from the last such character on.
    def self.suffix_start(name, suffix)
      return extension_start(name) if suffix.b == ".*"
      return Primitive.string_find_last(name, suffix[0], name.bytesize) if suffix.size == 2 && suffix[1] == "*"

      start = name.bytesize - suffix.bytesize
      Primitive.string_has_bytes_at(name, start, suffix) ? start : -1
    end

    def self.join(items)
      result = nil
      items.each do |item|
        path = join_item(item, items)
        next result = Primitive.string_copy(path) unless result

        if absolute?(path)
          Primitive.string_resize(result, before_slashes(result, result.bytesize))
        elsif result.getbyte(-1) != SLASH
          Primitive.string_append_byte(result, SLASH)
        end
        Strings.append(result, path)
      end
      result || "".b
    end

    def self.join_item(item, items)
      if Primitive.string?(item)
        check_encoding(item)
        Posix.without_nul(item)
      elsif Primitive.array?(item)
        Recursion.guard(:join, item) do |recursive|
          raise ArgumentError, "recursive array join" if recursive || Primitive.same?(item, items)

          join(item)
        end
      else
        coerce(item)
      end
    end

    def self.working_directory = tag(Posix.check(Primitive.sys_getcwd, "getcwd"))

    def self.expand(path, base = nil, tilde = true) = Primitive.path_normalize(rooted(coerce(path), base, tilde))

    def self.rooted(path, base, tilde)
      return replace_home(path) if tilde && path.getbyte(0) == TILDE
      return path if absolute?(path)

      root = base.nil? ? working_directory : expand(base, nil, tilde)
      Primitive.string_set_encoding(root, Strings.common_encoding(path, root))
      Primitive.string_append_byte(root, SLASH) unless root.getbyte(-1) == SLASH
      Primitive.string_append_slice(root, path, 0, path.bytesize)
      root
    end

    def self.replace_home(path)
      slash = Primitive.string_find_byte(path, SLASH, 0)
      slash = path.bytesize if slash < 0
      user = part(path, 1, slash)
      directory = home(user.empty? ? nil : user)
      raise ArgumentError, "non-absolute home#{" of #{user}" unless user.empty?}" unless absolute?(directory)

      Primitive.string_append_slice(directory, path, slash, path.bytesize - slash)
      directory
    end

    def self.home(user)
      if user
        entry = Primitive.user_lookup(user) or raise ArgumentError, "user #{user} doesn't exist"
        return tag(entry[1])
      end
      directory = Primitive.sys_getenv("HOME") || Primitive.user_lookup(Primitive.sys_get_ids(false)[0])&.last
      directory ? tag(directory) : raise(ArgumentError, "couldn't find HOME for uid '#{Process.uid}'")
    end

    def self.real(path, base = nil)
      path = coerce(path)
      full = relative_to(path, base)
      result = Primitive.sys_realpath(full)
      result = resolve(full, true) if Primitive.same?(result, -Posix::ENOTDIR)
      like(path, Posix.check(result, full, "rb_check_realpath_internal"))
    end

    # As `real`, but the last component need not exist.
    def self.real_directory(path, base = nil)
      path = coerce(path)
      full = relative_to(path, base)
      resolved = resolve(full, false)
      like(Primitive.string_is_ascii(resolved) ? path : full, resolved)
    end

    # Follows one component at a time. Unlike the system, it lets ".." follow a file's name.
    def self.resolve(path, strict)
      remaining = components(path)
      resolved = absolute?(path) ? "/".b : working_directory.b
      links = 0
      while (name = remaining.shift)
        next if name.empty? || name == "."
        next resolved = directory(resolved) if name == ".."

        candidate = join([resolved, name])
        target = Primitive.sys_readlink(candidate)
        target = -Posix::ELOOP if Primitive.string?(target) && (links += 1) > MOST_LINKS
        if Primitive.string?(target)
          remaining = components(target) + remaining
          resolved = "/".b if absolute?(target)
        else
          acceptable = target == -Posix::EINVAL || (target == -Posix::ENOENT && !strict && remaining.empty?)
          resolved = acceptable ? candidate : raise(Posix.error(target, tag(candidate), "realpath_rec"))
        end
      end
      resolved
    end

    def self.relative_to(path, base) = base.nil? || absolute?(path) ? path : join([coerce(base), path])

    # A resolved path in the encoding of the one that was given, as far as that can hold it.
    def self.like(path, bytes)
      result = Primitive.string_copy_as(bytes, Primitive.string_encoding(path))
      result = tag(result) unless Primitive.string_is_valid(result)
      Primitive.string_is_valid(result) ? result : result.b
    end
  end
end
