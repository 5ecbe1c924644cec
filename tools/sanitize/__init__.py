"""The tests under AddressSanitizer and UBSan."""
