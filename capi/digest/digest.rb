module Internal
  # Lets subclasses of Digest::Base take their algorithm from an extension.
  module CAPI
    module DigestPlugins
      def self.algorithm_of(digest)
        name = CAPI.hidden_variable(:metadata)
        holder = Mixins.ancestors(Primitive.class_of(digest)).find { !Primitive.undefined?(Primitive.ivar_get(it, name)) }
        holder && Primitive.ivar_get(holder, name)
      end

      def self.start(algorithm) = Digestion.start(algorithm)
    end

    def self.admit_digests(base) = base.__admit(DigestPlugins)
  end
end
