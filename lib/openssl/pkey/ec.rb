# autoload: Internal::Library_openssl

module OpenSSL
  module PKey
    class EC < PKey
      EXPLICIT_CURVE = 0
      NAMED_CURVE = 1

      Crypto::Keys::CLASSES[408] = self
      Crypto::Keys.define_refusals(self, :group=, :private_key=, :public_key=, :generate_key!, :generate_key)
      Crypto::Keys.define_components(self, :EVP_PKEY_get0_EC_KEY, private_key: :EC_KEY_get0_private_key)

      def self.builtin_curves
        table = Crypto.room(16 * (count = Crypto.word(:EC_get_builtin_curves, nil, 0)))
        Crypto.word(:EC_get_builtin_curves, table, count)
        Array.new(count) do |index|
          id, comment = table.unpack("ix4q", offset: 16 * index)
          [Crypto.text(:OBJ_nid2sn, id), Crypto.text_at(comment)]
        end
      end

      def self.generate(curve) = allocate.tap { |key| key.__take_curve(curve, true) }

      def initialize(source = undefined, password = nil, &block)
        __check_arguments(source)
        return __take(Crypto::Keys.create(:EVP_PKEY_dup, source.__handle)) if EC === source
        return __take_curve(source, false) if Group === source || (String === source && Crypto::Curves.id(source))

        __read("EC", source, password, block)
      end

      def __take_curve(curve, is_generating)
        unless Group === curve
          raise PKeyError, "invalid curve name" unless Crypto::Curves.id(Convert.to_str(curve))

          curve = Group.new(curve)
        end
        key, handle = Crypto.create(PKeyError, :EC_KEY_free, :EC_KEY_new), Crypto::Keys.create(:EVP_PKEY_new)
        Crypto::Keys.check(:EC_KEY_set_group, key, curve.__handle)
        Crypto::Keys.check(:EC_KEY_generate_key, key) if is_generating
        Crypto::Keys.check(:EVP_PKEY_set1_EC_KEY, handle, key)
        __take(handle)
      end

      def __part(reader) = Crypto.word(reader, __unwrap(:EVP_PKEY_get0_EC_KEY))
      def __has_public_key? = __part(:EC_KEY_get0_public_key) != 0
      def group = Crypto::EC_GROUP.wrap(__part(:EC_KEY_get0_group))
      def public_key = (Point.allocate.__take(group, __part(:EC_KEY_get0_public_key)) if __has_public_key?)
      def public? = __has_public_key?
      def private? = __part(:EC_KEY_get0_private_key) != 0
      alias public_key? public?
      alias private_key? private?

      def __require_public_key = __has_public_key? || raise(PKeyError, "can't export - no public key set")
      def to_der = __require_public_key && private? ? __traditional_der : public_to_der

      def export(cipher = nil, password = nil, &block)
        __require_public_key && private? ? __write_traditional(cipher, password, block) : public_to_pem
      end
      alias to_pem export

      def check_key
        function = private? ? :EVP_PKEY_check : :EVP_PKEY_public_check
        __passes?(function) || raise(Crypto.failure(PKeyError, function))
      end
    end
  end
end
