"""Learn a collection's words and misreadings together, with no corrected text to go by."""

from typing import NamedTuple

import numpy as np

from core.arrays import BLOCK, Array, firsts
from core.corpus.corpus import Corpus
from core.storage import Strings
from core.text.ocr import channel
from core.text.ocr.candidates import USUAL_NOISE, Candidates, Targets, telling
from core.text.ocr.hashing import hash_pair
from core.text.ocr.language import englishness
from core.text.ocr.letters import suspect_rows
from core.text.ocr.lexis import LEAST_USES, Lexis
from core.text.ocr.model import LIST_WORDS, RepairModel, as_printed
from core.text.ocr.passages import Passages
from core.text.ocr.wordlist import english_pairs
from core.text.tokens import Gap

_FIRST_ROUNDS, _LATER_ROUNDS = 2, 6
# A form can be this many times as common as misreading explains, and still be no word. Short,
# common words are misread far more often than the average, but only by alike shapes.
_SHAPE_SLACK, _OTHER_SLACK = 20.0, 2.0
_LEAST_NOISE = 0.02
_FEWEST_PAIRS, _MOST_PAIRS, _PAIRS_PER_MISREADING = 4_000_000, 16_000_000, 40


class _Estimate(NamedTuple):
    uses: Array  # of each word, in the text as it was meant
    misread: Array  # the uses of its form that each candidate accounts for
    edit_rates: Array
    noise: float


def learn(corpus: Corpus) -> RepairModel:
    """Share the uses of each common form between itself and the words it may stand for.

    This is expectation maximisation. Each round expects so many misreadings of each word, from
    its count and the rates of the edits; takes them from the forms that they would give; and
    counts words and edits again. *tbe* is thus explained away by *the*, while *publick* and
    *Carranza* are far too common to be misreadings, and become words. After the first rounds
    have shown which passages are noisy, uses in the others are taken to be right.
    """
    lexis = Lexis.of(corpus)
    entries, word, targets = lexis.entries, lexis.word, lexis.targets()
    counts, printed = corpus.vocabulary.count[entries], corpus.vocabulary.printed.take(entries)
    rows = suspect_rows(printed)
    own = as_printed(rows, lexis.hashes[word], lexis.in_list[word], lexis.capitalised[word])
    found = _candidates(lexis, targets, rows, own)
    estimate = _Estimate(lexis.uses, np.empty(0), channel.usual_rates(), USUAL_NOISE)
    for _ in range(_FIRST_ROUNDS):
        estimate = _improved(estimate, lexis, found, own, counts, corpus.size)

    plain = telling(printed, rows, lexis.in_list[word] > 0)[found.form]
    plain &= (lexis.in_list[found.target] > 0) & channel.by_shape(found.edits)
    telltale = np.bincount(found.form, estimate.misread * plain, len(rows)) / np.maximum(counts, 1)
    in_noise = _uses_in_noise(corpus, entries, telltale, englishness(rows, lexis.hashes[word]))
    # A plain misreading of five letters or more is one wherever it stands.
    suspect = np.where((telltale > 0.5) & (rows[:, 4] > 0), counts, in_noise[entries])
    for _ in range(_LATER_ROUNDS):
        estimate = _improved(estimate, lexis, found, own, suspect, int(in_noise.sum()))

    rates = lexis.rates(estimate.uses)
    stays = (lexis.in_list > 0) | (estimate.uses >= np.maximum(LEAST_USES, lexis.uses / 2))
    sound = (np.bincount(found.form, estimate.misread, len(rows)) < counts / 2) & (rates[word] > 0)
    hashes = np.zeros(len(corpus.vocabulary), np.uint64)
    hashes[entries[sound]] = lexis.hashes[word[sound]]
    sample = min(_MOST_PAIRS, _FEWEST_PAIRS + int(_PAIRS_PER_MISREADING * estimate.misread.sum()))
    return RepairModel(
        lexis.hashes,
        rates,
        lexis.rates(estimate.uses, discount=estimate.uses < 0.5),
        lexis.capitalised,
        Strings.of(lexis.spellings[targets[stays[targets]]].tolist()),
        *_count_pairs(corpus, hashes, sample),
        estimate.edit_rates,
    )


def _candidates(lexis: Lexis, targets: Array, rows: Array, own: Array) -> Candidates:
    """Candidates whose targets are words of the lexis, and whose priors leave out their rates."""
    rates = lexis.rates(lexis.uses)[targets]
    letters = channel.meant(lexis.spellings[targets].tolist())
    scores = channel.log_rates(channel.usual_rates(), USUAL_NOISE)
    found = Targets(letters, rates, lexis.capitalised[targets]).search(rows, own, scores)
    prior = found.prior - np.log(rates)[found.target]
    return found._replace(target=targets[found.target], prior=prior)


def _improved(
    last: _Estimate, lexis: Lexis, found: Candidates, own: Array, suspect: Array, size: int
) -> _Estimate:
    """One round, over the ``suspect`` uses of each form in a text of ``size`` words."""
    scores = channel.log_rates(last.edit_rates, max(last.noise, _LEAST_NOISE))
    expected = np.exp(found.prior + scores.take(found.edits).sum(axis=0), dtype=np.float64)
    expected *= lexis.rates(last.uses)[found.target]
    total = np.bincount(found.form, expected, len(own)) + np.exp(own, dtype=np.float64)
    share = expected / total[found.form]
    slack = np.where(channel.by_shape(found.edits), _SHAPE_SLACK, _OTHER_SLACK)
    most = slack * (size + LIST_WORDS) * expected + share
    # Where the printer used long s, *Congrefs* may be the only way that the word ever appears.
    long_s = channel.only_long_s(found.edits) & (lexis.in_list[found.target] > 0)
    long_s &= lexis.in_list[lexis.word[found.form]] == 0
    misread = np.minimum(suspect[found.form] * share, np.where(long_s, np.inf, most))

    words = len(lexis.uses)
    uses = lexis.uses - np.bincount(lexis.word[found.form], misread, words)
    uses = uses + np.bincount(found.target, misread * ~long_s, words)
    # A word that grew without limit would come to explain every form near it.
    uses = np.minimum(uses, 2 * lexis.uses + 3 * lexis.in_list * lexis.size)
    uses += np.bincount(found.target, misread * long_s, words)
    edits = np.bincount(found.edits.ravel(), np.tile(misread, len(found.edits)), channel.EDITS)
    edits[0] = 0
    return _Estimate(uses, misread, channel.learn_rates(edits), (edits.sum() + 1) / (size + 100))


def _uses_in_noise(corpus: Corpus, entries: Array, telltale: Array, signs: Array) -> Array:
    """How often each entry of the vocabulary stands in a noisy passage."""
    size = len(corpus.vocabulary)
    telltales, englishnesses = np.zeros(size, np.float32), np.zeros(size, np.int8)
    telltales[entries], englishnesses[entries] = telltale, signs
    uses = np.zeros(size, np.int64)
    for stretch in corpus.stretches(max(BLOCK, size)):
        text = Passages.of(corpus, stretch)
        noisy = text.noisy(text.total(telltales), englishnesses)
        if noisy.any():
            uses += np.bincount(text.forms[text.each_place(noisy)], minlength=size)
    return uses


def _count_pairs(corpus: Corpus, hashes: Array, sample: int) -> tuple[Array, Array, Array]:
    """Count neighbours that are both sound words, in evenly spread stretches, and add the list's.

    A doubtful form has no hash, so a misreading is never its own evidence.
    """
    stretches = list(corpus.stretches(1 << 16))
    chosen = stretches[:: max(1, round(corpus.size / sample))]
    in_line = [len(gap) == 1 and gap not in "\n\xad" for gap in corpus.separators.text.tolist()]
    adjoining = (corpus.separators.kind >= Gap.SPACE) & in_line
    found = []
    for stretch in chosen:
        word = hashes.take(corpus.words[stretch])
        counted = (word[:-1] > 0) & (word[1:] > 0) & adjoining.take(corpus.gaps[stretch][1:])
        found.append(hash_pair(word[:-1], word[1:])[counted])
    listed, listed_rates = english_pairs()
    ordered = np.concatenate([listed, *found])
    ordered.sort()
    starts = np.flatnonzero(firsts(ordered))
    pairs, counts = ordered[starts], np.diff(starts, append=len(ordered)).astype(np.float32)
    order = np.argsort(listed)
    counts[np.searchsorted(pairs, listed[order])] += LIST_WORDS * listed_rates[order] - 1
    return pairs, counts, np.array([LIST_WORDS + sum(s.stop - s.start for s in chosen)])
