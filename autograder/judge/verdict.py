"""What the judge says about one answer."""

from typing import Literal

from msgspec import Struct

Outcome = Literal["passed", "todo", "failed", "fault"]


class Verdict(Struct, frozen=True):
    """An outcome with its reason. A `fault` is the checker's, never the learner's."""

    outcome: Outcome
    message: str
    cause: str = ""  # names the mistake in words that are the same for everyone who makes it
    evidence: tuple[tuple[str, str], ...] = ()  # labelled text: the call, its result, and so on
    latex: tuple[str, ...] = ()  # a derivation's lines, typeset

    @property
    def passed(self) -> bool:
        return self.outcome == "passed"

    def evidence_text(self) -> str:
        indent = "\n" + " " * 11
        return "\n".join(
            f"{label:>9}: " + text.replace("\n", indent) for label, text in self.evidence
        )

    def __str__(self) -> str:
        return f"{self.message}\n{self.evidence_text()}".rstrip()


def failed(message: str, cause: str = "") -> Verdict:
    return Verdict("failed", message, cause)


def diagnosed(message: str) -> Verdict:
    """A failure whose message is itself the name of the mistake."""
    return Verdict("failed", message, message)


def todo(message: str) -> Verdict:
    return Verdict("todo", message)
