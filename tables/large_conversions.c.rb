# Prints the converters for Chinese, Japanese and Korean, and for the variants of UTF-8.
require_relative "conversion_packing"

ConversionPacking.new("large_conversions", ConversionStep.all.select(&:large?)).define
