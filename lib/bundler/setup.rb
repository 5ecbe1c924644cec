# autoload: Internal::Library_bundler__setup

# NativeLibrary calls `Bundler.setup` afterwards, as a core unit cannot run a Gemfile while it loads.
