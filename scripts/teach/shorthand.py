"""Respell a text as it is typed in a hurry. It means the same, so it keeps its label."""

import random
import re

_SPELLINGS = """you u ya yu, your ur yr, you're ur youre, are r, why y, what wat wot wut, the da d,
that dat, this dis, to 2, too 2, for 4, be b, see c, and n, with wit wif, because cos coz cuz bc,
tomorrow tmr tmrw 2moro tomo, today 2day, tonight 2nite tonite, night nite, later l8r, late l8,
great gr8, good gd gud, love luv, please pls plz, thanks thx thanx tks, sorry sry soz, people ppl,
don't dont dun dnt, can't cant, won't wont, didn't didnt, know kno noe, want wan, have hav hv,
about abt bout, just jus juz, really rly, very v, okay ok k, message msg, before b4, right rite,
think thk, though tho, something sth smth, nothing nth nothin, when wen, then den, birthday bday,
weekend wknd, week wk, going goin, I'm im, I'll ill, back bk, should shd, would wld, not nt"""
_SHORT = {row.split()[0].lower(): row.split()[1:] for row in _SPELLINGS.split(",")}
_WORD = re.compile(r"(?<![@#/\w])[a-z']+(?![\w/])")


def shorthand(text: str, rng: random.Random) -> str:
    def respelt(word: re.Match[str]) -> str:
        return rng.choice(_SHORT[word[0]]) if word[0] in _SHORT and rng.random() < 0.7 else word[0]

    return _WORD.sub(respelt, text.lower().replace("\u2019", "'"))
