"""Ruby source to a syntax tree, by Prism. All but `prism.py` keeps to the subset of docs/front-end.md."""
