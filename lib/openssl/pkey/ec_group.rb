# autoload: Internal::Library_openssl

module OpenSSL
  module PKey
    class EC
      class Group
        class Error < OpenSSLError; end
      end

      class Point
        class Error < OpenSSLError; end
      end
    end
  end
end

module Internal
  module Crypto
    EC_GROUP = Type.new(
      OpenSSL::PKey::EC::Group, "ec_group", OpenSSL::PKey::EC::Group::Error,
      free: :EC_GROUP_free, copy: :EC_GROUP_dup, from_der: :d2i_ECPKParameters, to_der: :i2d_ECPKParameters,
      from_pem: :PEM_read_bio_ECPKParameters, to_pem: :PEM_write_bio_ECPKParameters
    )

    module Curves
      FORMS = { compressed: 2, uncompressed: 4, hybrid: 6 }.freeze
      FIELDS = { GFp: :EC_GROUP_new_curve_GFp, GF2m: :EC_GROUP_new_curve_GF2m }.freeze

      # A point, the EC_GROUP that it is on, and the Group that stands for that.
      Point = Struct.new(:handle, :group, :owner)

      def self.id(name) = (Crypto.int(:OBJ_sn2nid, Crypto.c_string(name)).nonzero? unless name.b.include?("\0"))

      def self.form(name)
        FORMS[Crypto.expect(name, Symbol)] or
          raise ArgumentError, "unsupported point conversion form #{name.inspect} " \
                               "(expected :compressed, :uncompressed, or :hybrid)"
      end

      def self.point(object) = Crypto.expect(object, OpenSSL::PKey::EC::Point, "OpenSSL/EC_POINT").__state.handle
    end
  end
end

module OpenSSL
  module PKey
    class EC
      class Group
        def initialize(source, *coefficients)
          raise "EC_GROUP is already initialized" if NativeState.of(self)
          raise ArgumentError, "wrong number of arguments" unless coefficients.empty? || coefficients.size == 3

          NativeState.attach(self, coefficients.empty? ? __find(source) : __build(source, coefficients))
        end

        def __find(source)
          return Crypto::EC_GROUP.copy(source.__handle) if Group === source

          id = Crypto::Curves.id(source) if String === source
          id ? Crypto::EC_GROUP.create(:EC_GROUP_new_by_curve_name, id) : Crypto::EC_GROUP.read(source)
        end

        def __build(field, coefficients)
          function = Crypto::Curves::FIELDS[field] or raise ArgumentError, "unknown symbol, must be :GFp or :GF2m"
          Crypto::EC_GROUP.create(function, *coefficients.map { Crypto::Numbers.handle(_1) }, Crypto::Numbers.context)
        end

        def eql?(other) = !Crypto.ask(Error, :EC_GROUP_cmp, __handle, Crypto::EC_GROUP.handle(other), nil)
        alias == eql?

        def generator = Crypto.pointer(:EC_GROUP_get0_generator, __handle)&.then { Point.allocate.__take(self, _1) }
        def order = Crypto::BIGNUM.wrap(Crypto.word(:EC_GROUP_get0_order, __handle))
        def cofactor = Crypto::BIGNUM.wrap(Crypto.word(:EC_GROUP_get0_cofactor, __handle))
        def degree = Crypto.int(:EC_GROUP_get_degree, __handle)
        def curve_name = Crypto.int(:EC_GROUP_get_curve_name, __handle).nonzero?&.then { Crypto.text(:OBJ_nid2sn, _1) }
        def asn1_flag = Crypto.int(:EC_GROUP_get_asn1_flag, __handle)
        def point_conversion_form = Crypto::Curves::FORMS.key(Crypto.int(:EC_GROUP_get_point_conversion_form, __handle))
        def to_text = Crypto.printed { |bio| Crypto.check(Error, :ECPKParameters_print, bio, __handle, 0) }

        def set_generator(point, order, cofactor)
          numbers = [order, cofactor].map { |value| Crypto::Numbers.handle(value) }
          tap { __call(:EC_GROUP_set_generator, Crypto::Curves.point(point), *numbers) }
        end

        def asn1_flag=(flag)
          Crypto.int(:EC_GROUP_set_asn1_flag, __handle, Convert.to_c_int(flag))
        end

        def point_conversion_form=(form)
          Crypto.int(:EC_GROUP_set_point_conversion_form, __handle, Crypto::Curves.form(form))
        end

        def seed
          size = Crypto.word(:EC_GROUP_get_seed_len, __handle)
          Crypto.bytes(Crypto.word(:EC_GROUP_get0_seed, __handle), size) if size > 0
        end

        def seed=(seed)
          __call(:EC_GROUP_set_seed, *Crypto.with_length(seed))
        end
      end

      class Point
        def initialize(source, encoded = undefined)
          raise "EC_POINT already initialized" if NativeState.of(self)
          return initialize_copy(source) if Point === source && Primitive.undefined?(encoded)

          __take(source, nil)
          return if Primitive.undefined?(encoded)

          bytes = BN === encoded ? encoded.to_s(2) : Convert.to_str(encoded)
          __call(:EC_POINT_oct2point, *Crypto.with_length(BN === encoded && bytes.empty? ? "\0" : bytes), nil)
        end

        def initialize_copy(other)
          raise "EC_POINT already initialized" if NativeState.of(self)

          handle = Crypto::Curves.point(other)
          __take(other.group, handle)
        end

        # Becomes a copy of `point`, or the point at infinity.
        def __take(group, point)
          curve = Crypto::EC_GROUP.handle(group)
          handle = Crypto.create(Error, :EC_POINT_free, :EC_POINT_new, curve)
          Crypto.check(Error, :EC_POINT_copy, handle, point) if point
          NativeState.attach(self, Crypto::Curves::Point.new(handle, curve, group))
          self
        end

        def __state = NativeState.of(self) || raise(Error, "EC_POINT is not initialized")
        def __call(name, *arguments) = tap { Crypto.check(Error, name, __state.group, __state.handle, *arguments) }
        def __ask(name, *arguments) = Crypto.ask(Error, name, __state.group, __state.handle, *arguments)

        def eql?(other) = !__ask(:EC_POINT_cmp, Crypto::Curves.point(other), nil)
        alias == eql?

        def group = NativeState.of(self)&.owner
        def infinity? = __ask(:EC_POINT_is_at_infinity)
        def on_curve? = __ask(:EC_POINT_is_on_curve, nil)
        def make_affine! = __call(:EC_POINT_make_affine, nil)
        def set_to_infinity! = __call(:EC_POINT_set_to_infinity)
        def invert! = __call(:EC_POINT_invert, nil)
        def __blank = Point.allocate.__take(__state.owner, nil)
        def add(other) = __blank.__call(:EC_POINT_add, __state.handle, Crypto::Curves.point(other), nil)

        def mul(factor, generator_factor = nil)
          raise NotImplementedError, "Point#mul does not take a list of factors" if Array === factor

          generator_factor &&= Crypto::Numbers.handle(generator_factor)
          __blank.__call(:EC_POINT_mul, generator_factor, __state.handle, Crypto::Numbers.handle(factor), nil)
        end

        def to_octet_string(form)
          arguments = [:EC_POINT_point2oct, __state.group, __state.handle, Crypto::Curves.form(form)]
          room = Crypto.room(Crypto.check(Error, *arguments, nil, 0, nil))
          room.tap { Crypto.check(Error, *arguments, room, room.bytesize, nil) }
        end
      end
    end
  end
end
