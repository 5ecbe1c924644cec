"""Compares random Ruby programs between CRuby, the VM and native code, and shrinks those that differ."""
