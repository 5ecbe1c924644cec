"""Whole-program prediction of the classes of values. It is quick and unsound: a wrong answer only costs an exit."""
