"""A PDF with a text layer. The dates in its properties are the file's, not the text's."""

import re
from contextlib import closing
from threading import Lock

import pypdfium2

from core.errors import Mistake
from core.readers.prose import paragraphs
from core.readers.record import LARGEST_RECORD, Options, Record, Records, Source, known, too_long

# PDFium is not thread-safe, and a web server previews files in several threads.
_PDFIUM = Lock()


def read(source: Source, options: Options) -> Records:
    try:
        with _PDFIUM, source.open() as file:
            given = file if file.seekable() else source.whole()
            with closing(pypdfium2.PdfDocument(given)) as pdf:
                text, properties = _text(pdf), pdf.get_metadata_dict()
    except pypdfium2.PdfiumError as error:
        locked = "password" in str(error).lower()
        cause = "The PDF needs a password." if locked else "The PDF is damaged or cut short."
        raise Mistake(cause) from None
    if not text:
        raise Mistake("This PDF has no text layer. Run OCR on it first.")
    # Programs fill in the title with the name of the file that they printed.
    title = re.sub(r"(?is).*\.[a-z]\w{1,3}$|^untitled$", "", properties["Title"].strip())
    yield Record(text, title=title, metadata=known(author=properties["Author"].strip()))


def _text(pdf: pypdfium2.PdfDocument) -> str:
    pages, size = [], 0
    for page in pdf:
        with closing(page), closing(page.get_textpage()) as layer:
            text = layer.get_text_range().replace("\r\n", "\n")
        # PDFium puts one of these for a hyphen and the line break after it.
        pages.append(re.sub("[\x02\ufffe]\n?", "-\n", text).strip())
        if (size := size + len(text)) > LARGEST_RECORD:
            raise Mistake(too_long("It"))
    return paragraphs(pages)
