"""Static profile estimation: guesses which of the libraries' methods are hot, for a build that has no profile."""
