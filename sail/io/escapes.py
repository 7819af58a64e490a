"""Undoing what other tools have done to a text, so that it is scored as it was meant."""

import html
import re
from html.parser import HTMLParser

import pyarrow as pa
import pyarrow.compute as pc

from sail.io.arrow import rewrite
from sail.io.decoding import STRAY_BYTES, WINDOWS_1252

# UTF-8 that was read as Windows-1252, Latin-1 or Mac Roman.
_MOJIBAKE = f"[Â-ô][\x80-\xbf{WINDOWS_1252[0x80:0xA0]}]|‚[Äòúù]|\uf8ffü"
_BACKSLASHED = r"\\(?:u[0-9a-fA-F]{4}|U000|x[0-9a-fA-F]{2}|n[^a-z])"
_TWICE_ESCAPED = r"&amp;(#x?[0-9a-fA-F]+;|quot;|apos;)"
_SIGNS = (
    rf"""{_TWICE_ESCAPED}|^b['"]|^<p>|{_BACKSLASHED}|<U\+[0-9A-F]|<[c-f][0-9a-f]><|{_MOJIBAKE}"""
)
# Python writes \xe2 and \u2019, and R writes <e2> and <U+2019>.
_BYTE = re.compile(r"(?:\\{1,2}x|<U\+00(?=..>)|<(?=[89a-f].>))([0-9a-fA-F]{2})>?")
_BYTES = re.compile(f"(?:{_BYTE.pattern})+")
_HEX = "[0-9a-fA-F]{4}"
_CODE_POINT = re.compile(rf"\\u({_HEX})|\\U(000[01]{_HEX})|<U\+(0{{0,4}}1?{_HEX})>")
# What is left where a spreadsheet has run a text as a formula.
_FORMULA_ERRORS = ("#NAME?", "#VALUE!", "#REF!", "#ERROR!", "#N/A")
_BLOCKS = set("p br hr li blockquote div pre ul ol h1 h2 h3 h4 h5 h6 td th".split())


def repaired(texts: pa.Array) -> pa.Array:
    """The texts without the escapes of Python and R, and without mojibake."""
    texts = rewrite(texts, b"\\<&\xc3", _SIGNS, _repaired)
    for error in _FORMULA_ERRORS:
        if (is_lost := pc.equal(texts, error)).true_count:
            texts = pc.if_else(is_lost, "", texts)
    if pc.starts_with(texts, "b'").true_count or pc.starts_with(texts, 'b"').true_count:
        return pc.replace_substring_regex(texts, r"""(?s)^b(?:'(.*)'|"(.*)")\s*$""", r"\1\2")
    return texts


def _repaired(text: str) -> str:
    if text.startswith("<p>") and text.endswith("</p>"):
        text = from_html(text)
    literal = re.fullmatch(r"""b(['"])(.*)\1\s*""", text, re.DOTALL)
    if literal or re.search(_BACKSLASHED, text):
        text = re.sub(r"(\\r)?\\n|\\t", "\n", literal[2] if literal else text).replace("\\'", "'")
    text = re.sub(_TWICE_ESCAPED, r"&\1", text)
    text = _BYTES.sub(_decoded, text)
    text = _CODE_POINT.sub(lambda found: chr(int(found[found.lastindex or 0], 16)), text)
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # join the pairs
    if re.search(_MOJIBAKE, text):
        import ftfy

        return ftfy.fix_encoding(text)
    return text


def _decoded(run: re.Match[str]) -> str:
    data = bytes.fromhex("".join(_BYTE.findall(run[0])))
    try:
        return data.decode(errors="surrogatepass")  # R writes an emoji as two surrogates
    except UnicodeDecodeError:
        return data.decode(errors=STRAY_BYTES)


def from_semeval(text: str) -> str:
    """SemEval's files keep the quoting of an earlier CSV file in some texts."""
    if wrapped := re.fullmatch(r'\s*"(.*)"\s*', text, re.DOTALL):
        text = wrapped[1].replace('""', '"')
    return text.replace('\\"', '"')


class _Status(HTMLParser):
    """Blocks part words. Other tags do not, or links and hashtags would fall apart."""

    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []
        self.hiding: list[str] = []  # the open tags of the "RE:" line that links to a quoted post

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag != "br" and (self.hiding or "quote-inline" in (dict(attrs).get("class") or "")):
            self.hiding.append(tag)
        self.parts += ["\n"] if tag in _BLOCKS else []

    def handle_endtag(self, tag: str) -> None:
        if self.hiding[-1:] == [tag]:
            self.hiding.pop()
        self.parts += ["\n"] if tag in _BLOCKS else []

    def handle_data(self, data: str) -> None:
        self.parts += [] if self.hiding else [html.escape(data, quote=False)]


def from_html(content: str) -> str:
    """The text of a Mastodon status. Its entities stay, since the tokeniser reads them."""
    status = _Status()
    status.feed(content.replace("<![", "&lt;!["))  # the parser fails an assertion on that
    status.close()
    return re.sub("\n+", "\n", "".join(status.parts)).strip()
