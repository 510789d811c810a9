"""What the generators of claims share: filling in a law, and making one slip in it."""

import re

MOST_TRIES = 500


def filled(law, pieces, random):
    """Each hole, such as R1, gets one of the pieces of its kind: the same one at each place."""
    chosen = {}

    def piece(hole):
        return chosen.setdefault(hole[0], random.choice(pieces[hole[1]]))

    return re.sub(rf"\b([{''.join(pieces)}])\d\b", piece, law)


def slipped(text, slips, random, is_readable):
    """The text with one pattern replaced at one place. Where no slip fits, it stays as it is."""
    for _ in range(MOST_TRIES):
        pattern, slip = random.choice(slips)
        if places := list(re.finditer(pattern, text)):
            place = random.choice(places)
            changed = text[: place.start()] + slip + text[place.end() :]
            if is_readable(changed):
                return changed
    return text
