"""Respell a text as it is typed in a hurry. It means the same, so it keeps its label."""

import random
import re

# The training corpora use each of these spellings at least five times.
_SPELLINGS = """you u ya yu, your ur yr, you're ur youre, are r, why y, what wat wot wut, the da,
that dat, this dis, to 2, too 2, for 4, be b, see c, and n, with wit wif, because cos coz cuz bc,
tomorrow tmr tmrw 2moro, today 2day, tonight 2nite tonite, night nite, great gr8, good gd gud,
love luv, please pls plz, thanks thx thanx, sorry sry, people ppl, don't dont dun dnt, can't cant,
won't wont, didn't didnt, know kno, have hav hv, about abt bout, just jus, really rly, okay ok k,
message msg, before b4, right rite, though tho, nothing nothin, when wen, then den, birthday bday,
weekend wknd, week wk, going goin, I'm im, I'll ill, back bk, should shd, would wld, not nt"""
_SHORT = {row.split()[0].lower(): row.split()[1:] for row in _SPELLINGS.split(",")}
_WORD = re.compile(r"(?<![@#/\w])[a-z']+(?![\w/])")


def shorthand(text: str, rng: random.Random) -> str:
    def respelt(word: re.Match[str]) -> str:
        return rng.choice(_SHORT[word[0]]) if word[0] in _SHORT and rng.random() < 0.7 else word[0]

    return _WORD.sub(respelt, text.lower().replace("\u2019", "'"))


def retyped(text: str, rng: random.Random) -> str:
    """The same post with other capitals, another ending, or an address before it."""
    chance = rng.random()
    if chance < 0.1:
        text = shorthand(text, rng)
    elif chance < 0.3 and text[1:].islower():  # The capitals of a name must stay.
        text = text.lower()
    elif chance < 0.7:
        text = text[0].upper() + text[1:]
    if text[-1].isalnum():
        text += rng.choice(("", "", "."))
    elif text[-1] == "." and rng.random() < 0.6:
        text = text.rstrip(".")
    if rng.random() < 0.12:
        text = f"@user {text}"
    return f"{text} https://t.co/x" if rng.random() < 0.05 else text
