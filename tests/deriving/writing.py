"""Short ways to write a derivation inside a test."""

import pytest

from proofnotes import ProofnotesError, derivation


def derived(write, **options):
    return derivation("A test", **options)(write)


def checked(write, **options):
    found = derived(write, **options)
    found.require()
    return found


def failure(write, **options):
    with pytest.raises(ProofnotesError) as caught:
        checked(write, **options)
    return str(caught.value)
