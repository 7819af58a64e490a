"""Build ``lexica/characters.npz``: every code point's class and folded form.

It is a file so that a model reads a text the same way under every Python and ``emoji`` release.
"""

import unicodedata

import emoji
import numpy as np

from sail._core.bundled import LEXICA
from sail.text.characters import CAPITAL, CLASS_SHIFT, N_CODE_POINTS, Class

EMOJI = {char for sequence in emoji.EMOJI_DATA for char in sequence if not char.isascii()}
PICTOGRAPHS = range(0x1F300, 0x1FB00)  # whole, so that emoji still to come are emoji
LOOKALIKES = dict.fromkeys("’‘‛`´ʼ′", "'") | dict.fromkeys("“”„«»", '"') | {"。": ".", "‐": "-"}
LOOKALIKES |= dict(zip("ᴀʙᴄᴅᴇꜰɢʜɪᴊᴋʟᴍɴᴏᴘʀꜱᴛᴜᴠᴡʏᴢ", "abcdefghijklmnoprstuvwyz", strict=True))
# Negative circled and negative squared capitals, which Unicode does not decompose.
LOOKALIKES |= {chr(base + i): chr(65 + i) for base in (0x1F150, 0x1F170) for i in range(26)}
NOT_PUNCTUATION = "@#%&*/\\_'"  # these end no clause


def fold(char: str) -> str:
    """Without style or accent: a bold "É" is "E"."""
    if char in LOOKALIKES:
        return LOOKALIKES[char]
    if char in EMOJI:
        return char
    parts = unicodedata.normalize("NFKD", char)
    if parts[0].isascii() and parts[0].isalnum() and all(map(unicodedata.combining, parts[1:])):
        return parts[0]
    composed = unicodedata.normalize("NFKC", char)
    return composed if len(composed) == 1 else char


def classify(char: str) -> Class:
    code, category = ord(char), unicodedata.category(char)
    if char in "\n\r\x0b\x0c\x85\u2028\u2029":
        return Class.LINE_BREAK
    if char == "\u200d":
        return Class.JOINER
    if char in "\ufe0e\ufe0f\u20e3" or 0x1F3FB <= code <= 0x1F3FF or 0xE0020 <= code <= 0xE007F:
        return Class.EMOJI_MODIFIER
    if 0x1F1E6 <= code <= 0x1F1FF:
        return Class.FLAG_LETTER
    if char in EMOJI or code in PICTOGRAPHS:
        return Class.EMOJI
    if category[0] == "Z" or category == "Cc" or char in "\u200b\u2800\u3164":
        return Class.SPACE
    if category == "Cf":
        return Class.INVISIBLE
    if category[0] == "P" and char not in NOT_PUNCTUATION:
        return Class.PUNCTUATION
    return {"L": Class.LETTER, "N": Class.DIGIT, "M": Class.ACCENT}.get(category[0], Class.SYMBOL)


def entry(char: str) -> int:
    char = fold(char)
    kind = classify(char)
    lower = char if kind == Class.EMOJI else char.lower()[0]
    silent = kind in (Class.EMOJI_MODIFIER, Class.JOINER) or "\u0300" <= char <= "\u036f"
    return kind << CLASS_SHIFT | CAPITAL * (lower != char) | (0 if silent else ord(lower))


def main() -> None:
    table = np.array([entry(chr(code)) for code in range(N_CODE_POINTS)])
    np.savez_compressed(LEXICA / "characters.npz", steps=np.diff(table, prepend=0).astype(np.int32))


if __name__ == "__main__":
    main()
