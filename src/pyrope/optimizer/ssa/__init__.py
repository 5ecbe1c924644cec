"""The optimizer's intermediate form: a graph of typed operations in static single assignment."""
