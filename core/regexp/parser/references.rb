# autoload: Internal::RegexpParser
module Internal
  # Back-references and calls.
  class RegexpParser
    private

    def back_reference(targets, level)
      @references << (node = BackReference.new(targets, level, ignores_case?))
      node
    end

    # `\k<name+1>` means what the group captured one call deeper.
    def groups_and_level(closer)
      start = @position
      name = name_until(closer)
      sign = [name.index("+", 1), name.index("-", 1)].compact.min
      return [referenced_groups(name), nil] unless sign

      level = signed_number(name[sign..]) || fail!("invalid group name <#{text_between(start, @codes.size)}>")
      fail!("too big number") if level.abs >= 2**31
      [referenced_groups(name[0, sign]), level]
    end

    def signed_number(text)
      digits = text.start_with?("+", "-") ? text[1..] : text
      text.to_i if digits.size > 0 && digits.count("0-9") == digits.size
    end

    def referenced_groups(name)
      number = signed_number(name) unless name.start_with?("+")
      fail!("invalid group name <#{name}>") if number == 0 || (!number && name[0].count("0-9-") > 0)
      return [numbered_reference(number < 0 ? @groups.size + number : number)] if number

      Lists.copy(@names[name] || fail!("undefined name <#{name}> reference"))
    end

    def numbered_reference(number)
      fail!("invalid backref number/name") if number <= 0 || number > GROUP_LIMIT
      @has_numbered_references = true
      number
    end

    def call(closer)
      @references << (node = Call.new([call_target(name_until(closer))]))
      node
    end

    # A group's number, or its name.
    def call_target(name)
      number = signed_number(name) || (return name)
      return 0 if name == "0"

      fail!("invalid group name <#{name}>") if number == 0
      number += @groups.size if name.start_with?("-")
      number += @groups.size - 1 if name.start_with?("+")
      numbered_reference(number)
    end

    def resolve_references
      fail!("numbered backref/call is not allowed. (use name)") if @has_numbered_references && @names.size > 0
      @references.each do |node|
        if Primitive.kind_of?(node, Call)
          node.groups = [called_group(node.targets[0])]
          node.group.is_called = true
        else
          node.groups = Lists.map(node.targets) { |number| @groups[number] || fail!("invalid backref number/name") }
        end
      end
      fail!("never ending recursion") if @groups.any? { |group| group.is_called && endless?(group) }
    end

    def called_group(target)
      if Primitive.integer?(target)
        return target < @groups.size ? @groups[target] : fail!("undefined group <#{target}> reference")
      end

      numbers = @names[target] || fail!("undefined name <#{target}> reference")
      numbers.size == 1 ? @groups[numbers[0]] : fail!("multiplex definition name <#{target}> call")
    end

    def endless?(group)
      starts_with?(group.body, group, Lists.identity_table) || always_enters?(group.body, group, Lists.identity_table)
    end

    # Whether matching the node may enter the group before it consumes anything.
    def starts_with?(node, group, seen)
      node = node.group if Primitive.kind_of?(node, Call)
      return true if node.equal?(group)
      return false if seen.key?(node)

      seen[node] = true
      node.children.any? do |child|
        starts_with?(child, group, seen) || (Primitive.kind_of?(node, Sequence) && !child.nullable? && (return false))
      end
    end

    def always_enters?(node, group, known)
      node = node.group if Primitive.kind_of?(node, Call)
      return true if node.equal?(group)
      return known[node] if known.key?(node)

      known[node] = false
      known[node] = case node
                    when Alternation, Condition then node.children.all? { |child| always_enters?(child, group, known) }
                    when Repeat then node.min > 0 && always_enters?(node.body, group, known)
                    else node.children.any? { |child| always_enters?(child, group, known) }
                    end
    end
  end
end
