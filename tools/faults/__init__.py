"""Faults to plant, to see that the differential tester notices them."""
