"""Keep track of the sentences chosen so far, and of the names and terms that they have made known."""

from collections import defaultdict
from collections.abc import Iterable

from ordering.fusion.pool import Candidate


class Choice:
    """A `Choice` holds the sentences chosen so far, and tells whether they prepare a reader for another."""

    def __init__(self, sentences: Iterable[Candidate] = ()) -> None:
        self.sentences: list[Candidate] = []
        self.followers: dict[Candidate, Candidate] = {}  # each value must come just after its key
        self._with_name: dict[str, list[Candidate]] = defaultdict(list)
        self._with_term: dict[str, list[Candidate]] = defaultdict(list)
        self._from_document: dict[int, list[Candidate]] = defaultdict(list)
        self.outdated: dict[Candidate, Candidate] = {}  # each key must come before its update
        self._stand_ins: dict[Candidate, Candidate] = {}
        for each in sentences:
            self.add(each)

    def add(self, new: Candidate) -> None:
        if new.mentions.leans and (anchor := self._anchor(new)):
            self.followers[anchor] = new
        self.sentences.append(new)
        self._make_known(new, by=new)

    def stand_in(self, new: Candidate, replaced: Candidate) -> None:
        """Let a sentence prepare for the rest of the article whose sentence it replaces."""
        self._stand_ins[replaced] = new
        self._make_known(replaced, by=new)

    def _make_known(self, sentence: Candidate, by: Candidate) -> None:
        self._from_document[sentence.document].append(sentence)
        for name in sentence.mentions.full_names & by.mentions.full_names:
            self._with_name[name].append(sentence)
        for term in set(sentence.terms).intersection(by.terms):
            self._with_term[term].append(sentence)

    def prepares_for(self, new: Candidate) -> bool:
        """Tell whether the chosen sentences can introduce all that the new sentence takes as known."""
        mentions = new.mentions
        return (
            not mentions.needs_dateline
            and all(
                any(each.can_precede(new) for each in self._with_name[name]) for name in mentions.short_names
            )
            and all(self._antecedents(noun, new) for noun in mentions.known_nouns)
            and (
                self._follows_its_lead(new)
                or all(self._antecedents(noun, new) for noun in mentions.implied_nouns)
            )
            and (not mentions.leans or self._anchor(new) is not None)
        )

    def _follows_its_lead(self, new: Candidate) -> bool:
        return new.position == 1 and any(not each.position for each in self._from_document[new.document])

    def _antecedents(self, noun: str, new: Candidate) -> list[Candidate]:
        return [each for each in self._with_term[noun] if each.can_precede(new) and each.shares_a_story(new)]

    def _anchor(self, new: Candidate) -> Candidate | None:
        """Find a chosen sentence that the new one can go on from: of its own article, or a stand-in."""
        # A pronoun after a stand-in could seem to mean someone else.
        own = (each for each in self._from_document[new.document] if each not in self._stand_ins)
        options = [each for each in own if each.position == new.position - 1]
        options += [
            each for each in self._antecedents(new.mentions.leans_on, new) if each.document == new.document
        ]
        options = [self._stand_ins.get(each, each) for each in options]
        return next((each for each in options if each not in self.followers), None)
