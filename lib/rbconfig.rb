# autoload: Internal::Library_rbconfig, RbConfig

module RbConfig
  TOPDIR = Installation.prefix
  DESTDIR = ""

  major, minor, teeny = RUBY_VERSION.split(".")
  cpu = RUBY_PLATFORM.partition("-").first
  machine = { "cpu" => cpu, "vendor" => "pc", "os" => "linux" }
  # A built program is no interpreter. Started as one, it would start itself again without end.
  @__interpreter = Embedded.any? ? "ruby" : "#{Installation.commands}/ruby"
  # Many programs make the interpreter's path from `bindir` and `ruby_install_name`.
  found = Command.search("ruby") if Embedded.any?
  bindir = found ? File.dirname(File.expand_path(found.force_encoding(TOPDIR.encoding))) : "#{TOPDIR}/bin"
  facts = {
    "MAJOR" => major, "MINOR" => minor, "TEENY" => teeny, "PATCHLEVEL" => RUBY_PATCHLEVEL.to_s,
    "ruby_version" => "#{major}.#{minor}.0", "RUBY_PROGRAM_VERSION" => RUBY_VERSION,
    "RUBY_API_VERSION" => "#{major}.#{minor}", "RUBY_BASE_NAME" => "ruby", "RUBY_SO_NAME" => "ruby",
    "ruby_install_name" => "ruby", "RUBY_INSTALL_NAME" => "ruby", "EXEEXT" => "", "EXECUTABLE_EXTS" => "",
    "OBJEXT" => "o", "DLEXT" => "so", "SOEXT" => "so", "LIBEXT" => "a", "ENABLE_SHARED" => "no",
    "LIBRUBY" => "libpyrope.a", "LIBRUBY_A" => "libpyrope.a", "LIBRUBY_SO" => "libpyrope.so",
    "platform" => RUBY_PLATFORM, "configure_args" => "", "host_alias" => "", "build_alias" => "", "target_alias" => "",
    "PATH_SEPARATOR" => ":", "NULLCMD" => ":", "SHELL" => "/bin/sh", "CROSS_COMPILING" => "no",
    "UNICODE_VERSION" => "17.0.0", "UNICODE_EMOJI_VERSION" => "17.0", "DESTDIR" => DESTDIR,
    "prefix" => TOPDIR, "exec_prefix" => TOPDIR, "bindir" => bindir, "sysconfdir" => "/etc",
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
  }

  # What mkmf compiles a C extension with. A recipe may change one of these to change those that refer to it.
  api = "#{TOPDIR}/capi"
  tools = {
    "rubyhdrdir" => "#{api}/include", "rubyarchhdrdir" => "#{api}/include",
    "CC" => ENV["CC"] || "cc", "CXX" => ENV["CXX"] || "c++", "CPP" => "$(CC) -E", "GCC" => "yes", "GNU_LD" => "yes",
    "AR" => "ar", "ARFLAGS" => "rcD ", "RANLIB" => "ranlib", "LD" => "ld", "NM" => "nm", "STRIP" => "strip -S -x",
    "OBJCOPY" => "objcopy", "PKG_CONFIG" => "pkg-config", "INSTALL" => "install -c", "CP" => "cp", "RM" => "rm -f",
    "RMALL" => "rm -fr", "RMDIRS" => "rmdir --ignore-fail-on-non-empty -p", "MAKEDIRS" => "mkdir -p", "LN_S" => "ln -s",
    "OUTFLAG" => "-o ", "COUTFLAG" => "-o ", "CSRCFLAG" => "", "CPPOUTFILE" => "-o conftest.i", "WERRORFLAG" => "-Werror",
    "optflags" => "-O2 -fno-plt -fno-semantic-interposition -ffunction-sections", "debugflags" => "", "warnflags" => "",
    "cflags" => "$(optflags) $(debugflags) $(warnflags)", "cxxflags" => "$(cflags) -fno-gnu-unique", "cppflags" => "",
    "CFLAGS" => "$(cflags) -fPIC -Werror=implicit-function-declaration", "CXXFLAGS" => "$(cxxflags)", "CCDLFLAGS" => "-fPIC",
    "CPPFLAGS" => "$(DEFS) $(cppflags)", "DEFS" => "", "ARCH_FLAG" => "", "LDFLAGS" => "-L.",
    "DLDFLAGS" => "-Wl,-Bsymbolic -Wl,--as-needed", "LIBS" => "-lm -lpthread", "DLDLIBS" => "",
    "LIBPATHENV" => "LD_LIBRARY_PATH", "LIBPATHFLAG" => "-L%1$-s", "RPATHFLAG" => "-Wl,-rpath,%1$-s",
    "LDSHARED" => "$(CC) -shared", "LDSHAREDXX" => "$(CXX) -shared",
    # Only `have_func` and its kin link with this, which has the API's names and no code.
    "LIBRUBYARG" => %(-L"#{api}" -lruby-names), "LIBRUBYARG_STATIC" => "", "LIBRUBYARG_SHARED" => "",
    "LINK_SO" => %("$(bindir)/ruby" --disable=all "$(sitedir)/4.0.0/pyrope/c_extensions/link.rb" ) +
                 "$(LDSHARED) -o $@ $(OBJS) $(LIBPATH) $(DLDFLAGS) $(LOCAL_LIBS) $(LIBS)"
  }

  def self.ruby = @__interpreter.dup

  def self.expand(value, config = CONFIG) = value.replace(__expanded(value, config, []))

  # `within` has the names that are being expanded, so that one which refers to itself stays as it is.
  def self.__expanded(text, config, within)
    before, sign, rest = text.partition("$")
    return before if sign.empty?

    reference, closer, after = rest.partition(rest.start_with?("{") ? "}" : ")")
    value = __value(reference[1..], config, within) if rest.start_with?("(", "{") && !closer.empty?
    "#{before}#{value || "$"}#{__expanded(value ? after : rest.delete_prefix("$"), config, within)}"
  end

  # Of `name`, or of make's `name:suffix=replacement`.
  def self.__value(reference, config, within)
    name, colon, rule = reference.partition(":")
    return if config[name].nil? || within.include?(name)

    value = __expanded(config[name], config, [*within, name])
    suffix, _, replacement = rule.partition("=")
    colon.empty? ? value : value.split.map { it.end_with?(suffix) ? it.delete_suffix(suffix) + replacement : it }.join(" ")
  end

  MAKEFILE_CONFIG = facts.merge(tools).transform_values(&:dup)
  CONFIG = MAKEFILE_CONFIG.transform_values { it.include?("$(") ? __expanded(it, MAKEFILE_CONFIG, []) : it.dup }
end

CROSS_COMPILING = nil

Internal::Library_rbconfig = true
