PYROPE_VERSION = "0.1.0"

# Gems take an engine that they do not know as a reason for a slower or less tried path.
RUBY_ENGINE = "ruby"
RUBY_VERSION = "4.0.0"
RUBY_ENGINE_VERSION = RUBY_VERSION
RUBY_PATCHLEVEL = 0
RUBY_PLATFORM = Primitive.freeze(Primitive.platform_name)
RUBY_RELEASE_DATE = "2025-12-25"
RUBY_REVISION = PYROPE_VERSION
RUBY_COPYRIGHT = "pyrope - Copyright (C) the Pyrope authors"
RUBY_DESCRIPTION = Primitive.freeze("pyrope #{PYROPE_VERSION} (ruby #{RUBY_VERSION}) +PRISM [#{RUBY_PLATFORM}]")
