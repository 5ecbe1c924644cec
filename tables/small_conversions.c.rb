# Prints the decorators, and the converters for Unicode's encodings and the single-byte ones.
require_relative "conversion_packing"

ConversionPacking.new("small_conversions", ConversionStep.all.reject(&:large?)).define
