"""What running a module or checking a page's derivation gives."""

from dataclasses import dataclass, field

from proofnotes.building.inputs import Input, Inputs, join
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.materials import Material

Offer = frozenset[str]


@dataclass
class Outcome:
    """`sources` says where each of the materials is named.

    `offers` has what this module gives those that import it, under its own code. `relies_on` has
    the part that it took of each imported module's offer.
    """

    materials: dict[str, Material] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    faults: list[ProofnotesError] = field(default_factory=list)
    inputs: Inputs = field(default_factory=dict)
    offers: dict[Input, Offer] = field(default_factory=dict)
    relies_on: dict[Input, Offer] = field(default_factory=dict)

    def add(self, name: str, material: Material, source: Source) -> None:
        if self.materials.setdefault(name, material) != material:
            message = f"The name {name} is already taken, at {self.sources[name]}. Rename one."
            self.faults.append(ProofnotesError(message, source))
        self.sources.setdefault(name, source)

    def include(self, other: "Outcome") -> None:
        for name, material in other.materials.items():
            self.add(name, material, other.sources[name])
        self.faults += other.faults
        join(self.inputs, other.inputs)
