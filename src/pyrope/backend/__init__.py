"""From SSA to C, with the tables that link it to the runtime."""
