"""Times whole Ruby programs on Pyrope and on its peers."""
