# autoload: Internal::Library_openssl

module OpenSSL
  class ConfigError < OpenSSLError; end

  class Config
    include Enumerable

    DEFAULT_CONFIG_FILE = Crypto.take_text(Crypto.word(:CONF_get1_default_config_file)).freeze

    def self.parse(text) = allocate.__load(Primitive.kind_of?(text, IO) ? text.read : Convert.to_str(text))
    def self.parse_config(io) = parse(io).then { |config| config.sections.to_h { |name| [name, config[name]] } }

    class << self
      alias load new
    end

    def initialize(path = nil) = __load(path && File.binread(path))
    def initialize_copy(other) = __load(Crypto.expect(other, Config, "OpenSSL/CONF").to_s)
    def __blank = Crypto.create(ConfigError, :NCONF_free, :NCONF_new, nil)
    def __handle = NativeState.of(self) || raise("CONF is not initialized")

    def __empty? = Crypto.word(:NCONF_get_section, __handle, "default\0") == 0

    def __load(text)
      Primitive.check_frozen(self)
      handle, line = __blank, Crypto.cell
      if text && Crypto.reading(text) { |bio| Crypto.int(:NCONF_load_bio, handle, bio, line) } <= 0
        raise Crypto.failure(ConfigError, ("error in line #{Crypto.load(line)}" if Crypto.load(line) > 0))
      end

      Crypto.clear_errors
      NativeState.attach(self, handle)
      freeze
    end

    def get_value(section, key)
      section = Convert.to_str(section)
      Crypto.text(:NCONF_get_string, __handle, (Crypto.c_string(section) unless section.empty?), Crypto.c_string(key))
    ensure
      Crypto.clear_errors
    end

    def [](section)
      entries = Crypto.items(Crypto.word(:NCONF_get_section, __handle, Crypto.c_string(section)))
      Crypto.clear_errors
      entries.to_h { |entry| [Crypto.text_at(Crypto.load(entry, 8)), Crypto.text_at(Crypto.load(entry, 16))] }
    end

    def sections
      return [] if __empty?

      Crypto.using(Crypto.create(ConfigError, :OPENSSL_sk_free, :NCONF_get_section_names, __handle)) do |names|
        Crypto.items(names).map { |name| Crypto.text_at(name) }
      end
    end

    def each
      return to_enum(:each) unless block_given?

      sections.each { |section| self[section].each { |name, value| yield [section, name, value] } }
      self
    end

    def to_s = sections.map { |name| "[ #{name} ]\n#{self[name].map { "#{_1}=#{_2}\n" }.join}\n" }.join
    def inspect = "#<#{self.class} sections=#{sections.inspect}>"
  end
end
