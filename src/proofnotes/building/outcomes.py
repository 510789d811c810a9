"""What running a module or checking a page's derivation gives."""

from dataclasses import dataclass, field

from proofnotes.building.inputs import Inputs
from proofnotes.errors import ProofnotesError, Source
from proofnotes.publishing.materials import Material


@dataclass
class Outcome:
    """`sources` says where each of the materials is named."""

    materials: dict[str, Material] = field(default_factory=dict)
    sources: dict[str, Source] = field(default_factory=dict)
    faults: list[ProofnotesError] = field(default_factory=list)
    inputs: Inputs = field(default_factory=dict)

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


def join(inputs: Inputs, more: Inputs) -> None:
    """A file that was seen in two states was saved during the build, and matches no later look."""
    for key, seen in more.items():
        inputs[key] = seen if inputs.get(key, seen) == seen else "changing"
