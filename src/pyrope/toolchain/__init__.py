"""What a user's build needs: the C compiler, the cache and linking."""
