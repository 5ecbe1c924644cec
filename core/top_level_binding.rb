# autoload: TOPLEVEL_BINDING

TOPLEVEL_BINDING = Evaluation.top_level_binding
