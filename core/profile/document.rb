# autoload: Internal::ProfileDocument

module Internal
  # What has been observed so far, as the Hashes and Arrays of a profile. docs/profiles.md describes the format.
  class ProfileDocument
    VERSION = 1
    UNCLASSED_KINDS = { -1 => "wide", -2 => "bignum", -3 => "other" }
    METHOD_KINDS = %w[def define_method reader writer builtin undef inherited]
    VISIBILITIES = %w[public protected private]
    CLASS_BODY = Abi::KIND_CLASS_BODY
    # The other instructions' counts follow from these.
    COUNTED = %i[send super yield loop make_block branch_if branch_unless branch_nil return rethrow]
    # Parts of the core that a binary runs in another way, or not at all.
    UNPROFILED = %w[/generated/ /front_end/ /loading/ /profile/ /tiering/]

    # The top-level code of each unit.
    attr_reader :roots

    def initialize(roots)
      @roots = roots
      @places = {}.compare_by_identity
      @by_id = Primitive.all_modules.to_h { |mod| [Primitive.module_id(mod), mod] }
      @listed = []
      @numbers = {}.compare_by_identity
      @singleton_owners = {}.compare_by_identity
    end

    def to_h(beside_native_code)
      units = @roots.each_with_index.map { |root, number| unit(root, number) }
      units.concat(core_units)
      @by_id.each_value { |mod| number_of(mod) unless unnamed?(mod) || own_methods(mod).empty? }
      described = []
      described << describe(@listed[described.size]) while described.size < @listed.size
      { format: "pyrope profile", version: VERSION, beside_native_code:, units:, modules: described, first_uses: Runtime.first_uses }
    end

    # What the compiler calls it, or nil. Of the singleton classes of one class's instances, only the first has a name.
    def name_of(mod)
      return (Primitive.module_name(mod) if Primitive.permanently_named?(mod)) unless Primitive.singleton_class?(mod)

      attached = Primitive.module_attached(mod)
      return "main" if Primitive.same?(attached, Primitive.main_object)

      base = Primitive.module?(attached) ? attached : Primitive.module_superclass(mod)
      name = name_of(base) unless Primitive.singleton_class?(base)
      return name && "#<Class:#{name}>" if Primitive.module?(attached)
      return if name.nil? || (Primitive.module_chain(mod).size == 1 && only_cores_methods?(mod))

      "#<Singleton:#{name}>" if Primitive.same?(@singleton_owners[base] ||= mod, mod)
    end

    private

    def only_cores_methods?(mod) = Primitive.module_methods(mod).all? { |_, method| Primitive.method_is_core(method) }
    def unnamed?(mod) = name_of(mod).nil?
    def number_of(mod) = @numbers[mod] ||= (@listed << mod).size - 1

    def unit(root, number)
      checksum, evaluated = Primitive.unit_origin(root) || []
      codes = keyed_codes(root).filter_map do |code, key|
        @places[code] = [number, key]
        owner = Primitive.code_owner(code) if Primitive.code_kind(code) == CLASS_BODY
        details = { **observed(code), module: (number_of(owner) if Primitive.module?(owner)) }.compact
        { key:, **details } unless details.empty?
      end
      { path: Primitive.code_path(root), checksum:, evaluated:, scopes: scopes(Primitive.unit_lexical(root)), codes: }
    end

    # What the core ran on the VM, for want of native code.
    def core_units
      Primitive.core_roots.filter_map do |root|
        path = Primitive.code_path(root)
        next if UNPROFILED.any? { |folder| path.include?(folder) }

        codes = keyed_codes(root).filter_map { |code, key| (details = observed(code)).empty? ? nil : { key:, **details } }
        { path:, checksum: nil, evaluated: nil, scopes: nil, codes: } unless codes.empty?
      end
    end

    def keyed_codes(root)
      namesakes = Hash.new(0)
      Primitive.unit_codes(root).map do |code|
        _, name, line = Primitive.code_describe(code)
        [code, [name, line, (namesakes[[name, line]] += 1) - 1]]
      end
    end

    # The modules that an `eval` finds constants in, from the innermost.
    def scopes(lexical)
      return unless lexical

      found = []
      while (outer = Primitive.lexical_parent(lexical))
        mod = Primitive.lexical_module(lexical)
        mod = Primitive.dispatch_class(mod) if Primitive.lexical_is_instance_eval(lexical)
        found << number_of(mod) unless Primitive.lexical_skips_constants(lexical)
        lexical = outer
      end
      found
    end

    def observed(code)
      receivers, *rows = Primitive.code_observations(code)
      return {} unless receivers

      namesakes = Hash.new(0)
      sites = rows.filter_map do |line, instruction, name, runs, exits, unwinds, operands|
        label = name ? "#{instruction} #{name}" : "#{instruction}"
        key = [label, line, (namesakes[[label, line]] += 1) - 1]
        next unless exits > 0 || (runs > 0 && (!operands.empty? || COUNTED.include?(instruction)))

        { key:, runs:, exits:, unwinds: (unwinds if unwinds > 0), operands: operands.map { |kinds| tallies(kinds) } }.compact
      end
      { calls: rows[0][3], receivers: tallies(receivers), sites: }
    end

    def tallies(kinds)
      kinds.map do |kind, count|
        mod = @by_id[kind]
        [mod && !unnamed?(mod) ? number_of(mod) : UNCLASSED_KINDS.fetch(kind, "other"), count]
      end
    end

    def own_methods(mod) = Primitive.module_methods(mod).reject { |_, method| Primitive.method_is_core(method) }

    def describe(mod)
      superclass = Primitive.module_superclass(mod)
      methods = Primitive.module_methods(mod)
      {
        name: name_of(mod) || "",
        superclass: superclass && number_of(superclass),
        chain: Primitive.module_chain(mod).map { |each| number_of(each) },
        members: Primitive.class_declared_slots(mod) || [],
        takes_positions: !methods.key?(:__positional?),
        allocates_in_c: Primitive.class_allocates_in_c(mod),
        methods: own_methods(mod).map { |name, method| definition(name, method) }
      }
    end

    def definition(name, method)
      data = Primitive.method_data(method)
      {
        name:,
        original: Primitive.method_name(method),
        kind: METHOD_KINDS[Primitive.method_kind(method)],
        visibility: VISIBILITIES[Primitive.method_visibility(method)],
        code: @places[Primitive.callable_code(method)],
        data: Primitive.symbol?(data) ? data : ""
      }
    end
  end
end
