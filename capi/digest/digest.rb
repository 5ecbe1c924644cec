module Internal
  # Lets subclasses of Digest::Base take their algorithm from an extension.
  module CAPI
    def self.digest_metadata(digest)
      name = hidden_variable(:metadata)
      holder = Mixins.ancestors(Primitive.class_of(digest)).find { !Primitive.undefined?(Primitive.ivar_get(it, name)) }
      holder && Primitive.ivar_get(holder, name)
    end

    def self.admit_digests(base)
      with_metadata(base, :__algorithm) { |metadata| metadata }
      with_metadata(base, :__start) { |metadata| Digestion.start(metadata) }
    end

    # The block takes the method's place where the class has metadata.
    def self.with_metadata(base, name, &block)
      built_in = Methods.own(base, name)
      body = proc do
        metadata = CAPI.digest_metadata(self)
        metadata ? block.call(metadata) : Primitive.method_call(built_in, self, [], nil, nil)
      end
      Primitive.method_store(base, name, Primitive.method_new_block(base, name, body, Methods::PUBLIC))
    end
  end
end
