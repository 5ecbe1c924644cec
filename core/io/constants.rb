module Internal
  # File::Constants, which IO includes long before File is loaded.
  module FileConstants
    Primitive.module_rename(self, "File::Constants", true)
    Primitive.define_system_constants(self, :files, "O_")
    BINARY = 0
    SHARE_DELETE = 0
    NULL = "/dev/null"

    FNM_NOESCAPE = 1
    FNM_PATHNAME = 2
    FNM_DOTMATCH = 4
    FNM_CASEFOLD = 8
    FNM_EXTGLOB = 16
    FNM_SYSCASE = 0
    FNM_SHORTNAME = 0
  end
end
