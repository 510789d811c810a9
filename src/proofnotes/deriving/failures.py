"""The words for a line that stops the build."""

from proofnotes.checker.verdict import Status
from proofnotes.deriving.records import CounterexampleRecord, Kind, LineRecord


def describe_failure(line: LineRecord) -> str:
    """The place, what is wrong, both sides, and the counterexample or what would help."""
    rows = [f"{line.source}: {_summary(line)}" + (f" ({line.reason})" if line.reason else "")]
    if line.left and line.relation:
        width = len(line.relation.text)
        rows += [
            f"    {'':{width}} {line.left.text}",
            f"    {line.relation.text} {line.right.text}",
        ]
    else:
        rows.append(f"    {line.right.text}")
    if line.counterexample:
        rows += [f"  {row}" for row in describe_counterexample(line.counterexample)]
    else:
        rows.append(f"  {line.evidence}")
    return "\n".join([*rows, *([f"  {line.advice}"] if line.advice else [])])


def _summary(line: LineRecord) -> str:
    if line.kind is Kind.PITFALL:
        found = "could not be refuted" if line.status is Status.UNDECIDED else "is true"
        return f"this pitfall {found}"
    if line.status is Status.UNDECIDED:
        return "this step is undecided"
    return f"this {'assumption' if line.kind is Kind.ASSUMED else 'step'} is wrong"


def describe_counterexample(example: CounterexampleRecord) -> list[str]:
    places = [", ".join(value.text for value in point) for point in example.points if point]
    if len(places) == 2 and example.slip:
        # The two sides at one point would say nothing: the slip compares the points.
        changed = (value.text for value in example.points[1] if value not in example.points[0])
        return [f"At {places[0]}, and again with {', '.join(changed)}:", f"  {example.slip}"]
    where = f"At {'; and at '.join(places)}:" if places else "Here"
    rows = []
    if example.table_rows:
        header = (*(name.text for name in example.table_header), "probability")
        rows += ["With this joint distribution:"]
        rows += [
            "  " + " ".join(f"{cell:>5}" for cell in row) for row in (header, *example.table_rows)
        ]
    rows += [where, f"  left side:  {example.left}", f"  right side: {example.right}"]
    return rows + ([f"Likely slip: {example.slip}"] if example.slip else [])
