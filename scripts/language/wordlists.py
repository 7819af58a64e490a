"""The closed word lists of English, written for sail."""

from itertools import product

_POTTS = """never no nothing nowhere noone none not havent hasnt hadnt cant couldnt shouldnt wont
wouldnt dont doesnt didnt isnt arent aint"""
_MISSED = """wasnt werent cannot nobody neither nor without hardly scarcely barely mustnt neednt
shant no-one nothin nuthin nuffin neva nevr nvr dnt didn't doesn't don't cnt wnt didnt dosent
doesent didint dunno"""
NEGATORS = sorted({*_POTTS.split(), *_MISSED.split()})  # and every word with "n't" in it
CONTRASTS = ["but", "however", "although", "though", "tho", "whereas"]
PREFIXES = ["de", "un", "re", "mis", "non", "pre"]

_CANNOT = ["can't", "cant", "cannot", "cnt", "couldn't", "couldnt"]
_SO_GOOD = [
    *("wait", "hardly wait", "even wait", "fucking wait", "freaking wait", "bloody wait"),
    *("get enough", "help but", "thank you", "agree more", "ask for", "have asked"),
    *("be happier", "be prouder", "be better", "be more"),
    *("stop smiling", "stop laughing", "stop listening", "stop watching", "stop crying"),
]
# Each begins with a negator and negates nothing.
IDIOMS = [
    *map(" ".join, product(_CANNOT, _SO_GOOD)),
    *("not only", "not just", "not to mention", "no wonder", "no matter", "no doubt"),
    *("without a doubt", "without doubt", "nothing short of", "not gonna lie", "hardly wait"),
    *("never been happier", "never been better", "never been so", "never been more"),
    *("never felt so", "never felt better"),
]

# WordNet lists "the city", "be on" and "go to", which in a tweet are nearly always just two words.
NO_START = frozenset("the be is are was were been being am i my to and it or".split())
NO_END = frozenset("to a the it i is and you that".split())
FUNCTION_WORDS = NO_START | NO_END | frozenset(NEGATORS)
FUNCTION_WORDS |= frozenset("of for in on at with from by as an this have has we they than".split())
