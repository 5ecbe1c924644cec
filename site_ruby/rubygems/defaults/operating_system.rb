# frozen_string_literal: true

# RubyGems loads this file as it starts, for a packager's settings.
require_relative "../../pyrope/gem_homes"
require_relative "../../pyrope/gem_extensions"
require_relative "../../pyrope/locked_gems"
