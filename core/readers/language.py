"""Note the language that a document is written in, with Compact Language Detector 2."""

import re

import pycld2

_SAMPLE = 300
# Control characters and non-characters make the detector refuse a text.
_NO_LETTER = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
# The detector uses some withdrawn codes, and catalogues the three-letter ones of ISO 639-2.
_CODES = dict(
    pair.split(":")
    for pair in (  # noqa: SIM905
        "iw:he jw:jv ara:ar cat:ca ces:cs chi:zh cym:cy cze:cs dan:da deu:de dut:nl ell:el eng:en "
        "est:et fin:fi fra:fr fre:fr ger:de gla:gd gle:ga gre:el heb:he hrv:hr hun:hu ice:is "
        "isl:is ita:it jpn:ja lat:la lav:lv lit:lt ltz:lb nld:nl nor:no pol:pl por:pt ron:ro "
        "rum:ro rus:ru slk:sk slo:sk slv:sl spa:es srp:sr swe:sv tur:tr ukr:uk wel:cy yid:yi zho:zh"
    ).split()
)


def language_of(text: str) -> str | None:
    """Judge by three short passages, and by longer ones unless those are plainly English.

    Poor OCR of English can pass for anything in a few lines.
    """
    for size in (_SAMPLE, _SAMPLE * 10):
        starts = range(len(text) // 6, len(text), len(text) // 3 + 1)
        sample = text if len(text) <= 6 * size else " ".join(text[s : s + size] for s in starts)
        try:
            reliable, _, languages = pycld2.detect(sample, isPlainText=True)
        except (pycld2.error, ValueError):
            reliable, _, languages = pycld2.detect(_NO_LETTER.sub(" ", sample), isPlainText=True)
        found = code(languages[0][1]) if reliable else None
        if found == "en" or sample is text:
            break
    return found


def code(tag: str | None) -> str | None:
    """A declared language as its two-letter code, where it has a common one."""
    tag = re.split("[-_ ]", (tag or "").strip().lower())[0]
    return None if tag in ("", "un", "und", "xx", "zxx", "mul") else _CODES.get(tag, tag)
