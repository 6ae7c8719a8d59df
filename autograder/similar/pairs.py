"""Find the pairs of authors who share something rare, and weigh it.

A trait weighs 1 when at most two authors have it, and less the more do. A passage counts as shared when
another author has most of its weight, and a pair is reported when their shared passages weigh enough.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer

from autograder.similar.passages import Author, Kind, Passage

# The weight that gives a strength of 1, and the share of a passage that the other author must have.
# Two students may hit on one unusual answer, but hardly on the same few oddities throughout.
ENOUGH: dict[Kind, float] = {"code": 40, "all code": 5, "prose": 25, "word pairs": 15, "result": 1}
LEAST_SHARE: dict[Kind, float] = {
    "code": 0.7,
    "all code": 0.95,
    "prose": 0.5,
    "word pairs": 0.25,
    "result": 1,
}
LEAST_ELSEWHERE = 0.25  # of the weight of all the code, outside its oddest answer
ALIKE = 0.85  # of the weight of all the code, for word pairs to count: alone, they agree by chance
NEGLIGIBLE = 0.02
SMALL_CLASS = 20
PASSAGES_AT_ONCE = 1000

Shared = tuple[Author, Passage, Author, float]


@dataclass
class Match:
    ours: Passage
    theirs: Passage
    strength: float
    rare: set[str]  # the traits in both that are worth pointing out


@dataclass
class Pair:
    student: Author
    other: Author
    matches: list[Match] = field(default_factory=list)

    @property
    def markers(self) -> list[str]:
        return self.student.markers if self.other.origin == "master" else []

    @property
    def strength(self) -> float:
        return len(self.markers) + sum(match.strength for match in self.matches)


class Comparison:
    """One kind of passage, across all the authors."""

    def __init__(self, kind: Kind, authors: list[Author], given: set[str]) -> None:
        self.kind, self.authors = kind, authors
        self.passages = [
            (author, passage) for author in authors for passage in author.passages if passage.kind == kind
        ]
        # Every passage gets the empty trait, which weighs nothing, since a vocabulary may not be empty.
        vectoriser = CountVectorizer(analyzer=lambda passage: passage.traits.keys() - given | {""})
        self.in_passage = vectoriser.fit_transform([passage for _, passage in self.passages])
        self.column = vectoriser.vocabulary_
        row = {author: index for index, author in enumerate(authors)}
        rows = [row[author] for author, _ in self.passages]
        wrote = sparse.csr_array(
            (np.ones(len(rows)), (rows, range(len(rows)))), shape=(len(authors), len(rows))
        )
        self.of_author = (wrote @ self.in_passage).sign()
        size = len(authors) / SMALL_CLASS
        # A third or fourth holder tells less in a large class, and in a small one usual code can look rare.
        others = np.maximum(self.of_author.sum(axis=0) - 2, 0) / max(1, size) ** 0.5
        self.enough = ENOUGH[kind] / (min(max(size, 0.5), 1) if "code" in kind else 1)
        # Code falls into the same few shapes far more readily than prose does.
        self.weights = (1 + others) ** (-2.0 if "code" in kind else -1.0)
        self.weights[self.column[""]] = 0

    def shared(self, weights: np.ndarray, least: float) -> Iterator[Shared]:
        """Each passage with each other author who has the `least` share of it, and the weight they have."""
        weights = np.where(weights < NEGLIGIBLE, 0, weights)
        held = sparse.csr_array(self.of_author.multiply(weights).T)
        held.eliminate_zeros()
        whole = self.in_passage @ weights
        for start in range(0, len(self.passages), PASSAGES_AT_ONCE):
            common = sparse.coo_array(self.in_passage[start : start + PASSAGES_AT_ONCE] @ held)
            most = common.data >= least * whole[start + common.row]
            for row, column, weight in zip(
                common.row[most].tolist(), common.col[most].tolist(), common.data[most].tolist(), strict=True
            ):
                author, passage = self.passages[start + row]
                if author is not self.authors[column]:
                    yield author, passage, self.authors[column], weight

    def evidence(self) -> Iterator[Shared]:
        """The master's words are evidence however many have them, and not evidence between those students."""
        least = LEAST_SHARE[self.kind]
        if self.kind != "prose":
            yield from self.shared(self.weights, least)
            return
        master = next(index for index, author in enumerate(self.authors) if author.origin == "master")
        masters = self.of_author[[master]].toarray()[0] * (self.weights > 0)
        for found in self.shared(np.maximum(self.weights, masters), least):
            if self.authors[master] in (found[0], found[2]):
                yield found
        yield from self.shared(self.weights * (1 - masters), least)

    def match(self, passage: Passage, other: Author, weight: float) -> Match:
        def common(theirs: Passage) -> dict[str, float]:
            both = passage.traits.keys() & theirs.traits.keys() & self.column.keys()
            return {trait: self.weights[self.column[trait]] for trait in both}

        candidates = (each for each in other.passages if each.kind == self.kind)
        theirs = max(candidates, key=lambda each: sum(common(each).values()))
        weights = common(theirs)
        least = max(weights.values()) / 4
        rare = {trait for trait in weights if weights[trait] >= least}
        if passage.parts:  # two students can make the same one slip, so the oddest answer is not enough
            oddest = max(sum(weights.get(trait, 0) for trait in part.traits) for part in passage.parts)
            weight = min(weight, (weight - oddest) / LEAST_ELSEWHERE)
        return Match(passage, theirs, weight / self.enough, rare)


def _once_each(matches: list[Match]) -> list[Match]:
    """Strongest first. Each passage counts once, and the code counts as a whole or answer by answer."""
    best = {match.theirs.text: match for match in sorted(matches, key=lambda match: match.strength)}
    ranked = sorted(best.values(), key=lambda match: -match.strength)
    views = ([match for match in ranked if match.ours.kind != kind] for kind in ("all code", "code"))
    return max(views, key=lambda view: sum(match.strength for match in view))


def _evidence(authors: list[Author], handout: list[Passage]) -> Iterator[tuple[Comparison, Shared]]:
    present = {passage.kind for author in authors for passage in author.passages}
    alike: set[frozenset[Author]] = set()
    for kind in (kind for kind in ENOUGH if kind in present):  # all the code comes before the word pairs
        given = {trait for passage in handout if passage.kind == kind for trait in passage.traits}
        comparison = Comparison(kind, authors, given)
        if kind == "all code":
            alike = {
                frozenset((one, other)) for one, _, other, _ in comparison.shared(comparison.weights, ALIKE)
            }
        for author, passage, other, weight in comparison.evidence():
            if kind != "word pairs" or frozenset((author, other)) in alike:
                yield comparison, (author, passage, other, weight)


def find_pairs(authors: list[Author], handout: list[Passage]) -> list[Pair]:
    """Strongest first. `authors` are the class, then earlier years, then the master."""
    evidence = defaultdict(list)
    for comparison, (author, passage, other, weight) in _evidence(authors, handout):
        evidence[author, other].append((comparison, passage, weight))

    order = {author: index for index, author in enumerate(authors)}
    pairs = {(each, authors[-1]): Pair(each, authors[-1]) for each in authors if each.markers}
    for (author, other), found in evidence.items():
        student, second = sorted((author, other), key=order.__getitem__)
        strength = sum(weight / comparison.enough for comparison, _, weight in found)
        if student.origin != "class" or (strength < 1 and (student, second) not in pairs):
            continue
        matches = _once_each(
            [comparison.match(passage, other, weight) for comparison, passage, weight in found]
        )
        for match in matches if student is other else ():
            match.ours, match.theirs = match.theirs, match.ours
        # A copy may be most of one author's work and a small part of the other's. The stronger view counts.
        pair = Pair(student, second, matches)
        pairs[student, second] = max(pairs.get((student, second), pair), pair, key=lambda each: each.strength)
    strong = (pair for pair in pairs.values() if pair.strength >= 1)
    return sorted(strong, key=lambda pair: (-pair.strength, order[pair.student], order[pair.other]))
