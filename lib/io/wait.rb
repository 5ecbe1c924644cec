# autoload: Internal::Library_io__wait

# All that this library once added to IO now belongs to the core.
