"""The proof rules of probability. They share no algebra with the search."""
