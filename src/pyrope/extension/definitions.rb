# Both sides run this, and the host compares their answers to learn which names mean the same on both.

# The definitions in the ancestors of `scopes` that are not built in, as [owner, name, line]. What is not the file's own
# has -1 for its owner or its line.
def self.definitions(scopes, own_scopes, path)
  scopes.flat_map(&:ancestors).uniq.flat_map do |owner|
    (NAMES & (owner.instance_methods(false) + owner.private_instance_methods(false))).filter_map do |name|
      method = owner.instance_method(name)
      method = method.super_method while method.owner != owner && method.super_method
      file, line = method.source_location
      next if file.nil? || file.start_with?("<internal:")
      # The guest's own additions come after the file's last line.
      next if file == path && (line > LAST_LINE || ATTRIBUTE_LINES.include?(line))

      [own_scopes.index { |scope| scope.equal?(owner) } || -1, name, file == path ? line : -1]
    end
  end
end

def self.scopes_of(modules, main) = [*modules, *modules.map(&:singleton_class), main.singleton_class]

# For each scope, the order of the file's modules and of the core's mixins among its ancestors.
def self.lineages(scopes)
  known = [*scopes, ::Comparable, ::Enumerable, ::Struct]
  scopes.map { |scope| scope.ancestors.filter_map { |ancestor| known.index { |each| each.equal?(ancestor) } } }
end
