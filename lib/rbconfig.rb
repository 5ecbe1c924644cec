# autoload: Internal::Library_rbconfig, RbConfig

module RbConfig
  TOPDIR = Installation.prefix
  DESTDIR = ""

  major, minor, teeny = RUBY_VERSION.split(".")
  cpu = RUBY_PLATFORM.partition("-").first
  machine = { "cpu" => cpu, "vendor" => "pc", "os" => "linux" }
  # A built program is no interpreter. Started as one, it would start itself again without end.
  @__interpreter = Primitive.program_codes.empty? ? "#{Installation.commands}/ruby" : "ruby"
  CONFIG = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "ruby_version" => "#{major}.#{minor}.0", "RUBY_PROGRAM_VERSION" => RUBY_VERSION,
    "RUBY_API_VERSION" => "#{major}.#{minor}", "RUBY_BASE_NAME" => "ruby", "RUBY_SO_NAME" => "ruby",
    "ruby_install_name" => "ruby", "RUBY_INSTALL_NAME" => "ruby", "EXEEXT" => "", "EXECUTABLE_EXTS" => "",
    "OBJEXT" => "o", "DLEXT" => "so", "SOEXT" => "so", "LIBEXT" => "a", "ENABLE_SHARED" => "no",
    "LIBRUBY" => "libpyrope.a", "LIBRUBY_A" => "libpyrope.a", "LIBRUBY_SO" => "libpyrope.so",
    "CC" => "cc", "AR" => "ar", "STRIP" => "strip",
    "PATH_SEPARATOR" => ":", "NULLCMD" => ":", "SHELL" => "/bin/sh", "CROSS_COMPILING" => "no",
    "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0", "DESTDIR" => DESTDIR,
    "prefix" => TOPDIR, "exec_prefix" => TOPDIR, "bindir" => "#{TOPDIR}/bin", "sysconfdir" => "/etc",
    "libdir" => "#{TOPDIR}/lib", "libdirname" => "libdir", "datadir" => "#{TOPDIR}/share",
    "ridir" => "#{TOPDIR}/share/ri", "includedir" => "#{TOPDIR}/include",
    "mandir" => "#{TOPDIR}/share/man", "rubylibprefix" => "#{TOPDIR}/lib/ruby",
    "rubylibdir" => Installation.library, "archdir" => Installation.library, "rubyarchdir" => Installation.library,
    "topdir" => Installation.library, "arch" => RUBY_PLATFORM, "sitearch" => RUBY_PLATFORM,
    **%w[site vendor].flat_map do |kind|
      folder = "#{TOPDIR}/lib/ruby/#{kind}_ruby"
      %W[#{kind}dir #{kind}libdir #{kind}archdir].zip([folder, "#{folder}/4.0.0", "#{folder}/4.0.0/#{RUBY_PLATFORM}"])
    end.to_h,
    **%w[build host target].flat_map do |role|
      [[role, "#{cpu}-pc-linux-gnu"], *machine.map { |part, value| ["#{role}_#{part}", value] }]
    end.to_h,
    "host_os" => "linux-gnu"
  }.transform_values(&:dup)
  MAKEFILE_CONFIG = CONFIG.transform_values(&:dup)

  def self.ruby = @__interpreter.dup

  def self.expand(value, config = CONFIG)
    value.replace(value.gsub(/\$[({](\w+)[)}]/) { |reference| config.fetch(reference[2..-2], reference) })
  end
end

CROSS_COMPILING = nil

Internal::Library_rbconfig = true
