"""Learn a collection's words and misreadings together, with no corrected text to go by."""

import re

import numpy as np

from core.arrays import BLOCK, Array, firsts
from core.corpus.corpus import Corpus
from core.storage import Strings
from core.text.ocr import channel
from core.text.ocr.candidates import USUAL_NOISE, Candidates, Targets, is_plain
from core.text.ocr.hashing import hash_pair, hash_words
from core.text.ocr.language import englishness
from core.text.ocr.letters import lengths_of, likeness, suspect_rows
from core.text.ocr.model import LIST_WORDS, RepairModel, as_printed
from core.text.ocr.passages import Passages
from core.text.ocr.wordlist import english, english_pairs
from core.text.tokens import Gap, Shape

_STROKES = re.compile(r"^(?!ill$)[ivxl]{2,}$|(?<!awa)ii|(.)\1\1")
ROUNDS = 8
WORDLIKE = 3.3
# A form is a word of its own if it is more than this many times as common as misreading explains.
SLACK = 20.0
OTHER_SLACK = 2.0
LEAST_NOISE = 0.02
_FEWEST_KEPT, _MOST_KEPT = 70_000, 900_000
_LEAST_USES = 4
_LEAST_LISTED_RATE = 1e-7
_MOST_PAIRS = 16_000_000
_PAIRS_PER_MISREADING = 40


def learn(corpus: Corpus) -> RepairModel:
    """Share the uses of each common form between itself and the words it may stand for.

    This is expectation maximisation. Each round expects so many misreadings of each word, from
    its count and the rates of the edits; takes them from the forms that they would give; and
    counts words and edits again. *tbe* is thus explained away by *the*, while *publick* and
    *Carranza* are far too common to be misreadings, and become words.
    """
    vocabulary, listed = corpus.vocabulary, english()
    most = int(np.clip(corpus.size // 100, _FEWEST_KEPT, _MOST_KEPT))
    keys = np.sort(np.argsort(-vocabulary.key_count[1:], kind="stable")[:most] + 1)
    spelled = vocabulary.keys.take(keys)
    key_hashes = hash_words(Strings.of(spelled))
    words, source = np.unique(np.concatenate([listed.hashes, key_hashes]), return_index=True)
    entries = vocabulary.read_as(keys)
    word = np.searchsorted(words, key_hashes)[np.searchsorted(keys, vocabulary.key[entries])]
    counts = vocabulary.count[entries].astype(np.float64)
    in_list = listed.rate(words)

    def rates_of(uses: Array) -> Array:
        # One use of an unlisted form is no evidence: it is the very use that will be judged.
        uses = np.maximum(uses - (in_list == 0), 0)
        return ((uses + LIST_WORDS * in_list) / (corpus.size + LIST_WORDS)).astype(np.float32)

    uses = np.bincount(word, counts, len(words))
    capitals = np.bincount(word, counts * (vocabulary.shape[entries] >= Shape.TITLE), len(words))
    capitalised = ((capitals + 0.5) / (uses + 1.5)).astype(np.float32)
    wanted = (uses >= np.where(in_list > 0, 1, _LEAST_USES)) | (in_list > _LEAST_LISTED_RATE)
    spellings = np.array(listed.words.to_list() + spelled, object)[source]
    target_words = np.array(
        [at for at in np.flatnonzero(wanted).tolist() if _is_letters(spellings[at])], np.int64
    )
    # Scraps of bad print recur too. An unlisted target is long enough, and spelled like a word.
    letters = suspect_rows(spellings[target_words].tolist())
    lengths = lengths_of(letters)
    wordlike = (lengths > 3) & (likeness(letters) > -WORDLIKE * (lengths + 1))
    target_words = target_words[wordlike | (in_list[target_words] > 0)]
    first_rates = rates_of(uses)[target_words]
    targets = Targets(
        channel.meant(spellings[target_words].tolist()), first_rates, capitalised[target_words]
    )

    printed = vocabulary.printed.take(entries)
    rows = suspect_rows(printed)
    own = as_printed(rows, words[word], in_list[word], capitalised[word])
    edit_rates, noise = channel.usual_rates(), USUAL_NOISE
    found = targets.search(rows, own, channel.log_rates(edit_rates, noise))
    meant = target_words[found.target]
    in_case = found.prior - np.log(first_rates)[found.target]
    true_uses, suspect, size = uses, counts, corpus.size
    slack = np.where(channel.by_shape(found.edits), SLACK, OTHER_SLACK)
    plain = is_plain(found, printed, rows, in_list[word] > 0, in_list[meant] > 0)
    most_uses = 2 * uses + 3 * in_list * corpus.size
    for round_ in range(ROUNDS):
        scores = (
            channel.log_rates(edit_rates, max(noise, LEAST_NOISE)).take(found.edits).sum(axis=0)
        )
        expected = np.exp(in_case + scores) * rates_of(true_uses)[meant]
        misread = _misread(found, expected, slack * (size + LIST_WORDS), np.exp(own), suspect)
        kept = counts - np.bincount(found.form, misread, len(counts))
        true_uses = np.bincount(word, kept, len(words)) + np.bincount(meant, misread, len(words))
        true_uses = np.minimum(true_uses, most_uses)
        edits = np.bincount(found.edits.ravel(), np.tile(misread, len(found.edits)), channel.EDITS)
        edits[0] = 0
        edit_rates, noise = channel.learn_rates(edits), (edits.sum() + 1) / (size + 100)
        if round_ == 1:
            telltale = np.zeros(len(vocabulary), np.float32)
            telltale[entries] = np.bincount(found.form, misread * plain, len(counts)) / np.maximum(
                counts, 1
            )
            signs = np.zeros(len(vocabulary), np.int8)
            signs[entries] = englishness(rows, words[word])
            in_noise = _uses_in_noise(corpus, telltale, signs)
            size = int(in_noise.sum())
            suspect = np.where(
                (telltale[entries] > 0.5) & (rows[:, 4] > 0), counts, in_noise[entries]
            )

    rates = rates_of(true_uses)
    stays = (in_list > 0) | (true_uses >= np.maximum(_LEAST_USES, uses / 2))
    sound = (kept > counts / 2) & (rates[word] > 0)
    entry_hashes = np.zeros(len(vocabulary), np.uint64)
    entry_hashes[entries[sound]] = words[word[sound]]
    sample = min(_MOST_PAIRS, 2 * LIST_WORDS + int(_PAIRS_PER_MISREADING * misread.sum()))
    return RepairModel(
        words,
        rates,
        capitalised,
        Strings.of(spellings[target_words[stays[target_words]]].tolist()),
        *_count_pairs(corpus, entry_hashes, sample),
        edit_rates,
    )


def _is_letters(word: str) -> bool:
    return word.isascii() and word.isalpha() and not _STROKES.search(word)


def _misread(found: Candidates, expected: Array, room: Array, own: Array, counts: Array) -> Array:
    """How many uses of its form each candidate accounts for."""
    share = expected / (np.bincount(found.form, expected, len(counts)) + own + 1e-300)[found.form]
    return np.minimum(counts[found.form] * share, room * expected + share)


def _uses_in_noise(corpus: Corpus, telltale: Array, signs: Array) -> Array:
    uses = np.zeros(len(telltale), np.int64)
    for stretch in corpus.stretches(max(BLOCK, len(uses))):
        text = Passages.of(corpus, stretch)
        noisy = text.noisy(text.total(telltale), signs)
        if noisy.any():
            uses += np.bincount(text.forms[text.each_place(noisy)], minlength=len(uses))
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
