import pytest

from sail.strength.lists import WordLists
from sail.strength.model import StrengthModel
from sail.strength.rules import PRESETS

FILES = {
    "EmotionLookupTable.txt": "love\t3\nhapp*\t3\nhappen*\t1\nnice\t2\ngood\t2\ngod\t-2\nhop\t-2\n"
    "xx*\t2\nhate\t-4\nangry\t-3\nloser\t-2\nsad\t-3\nmiss\t-2\nbad\t-2\tnot always\n",
    "BoosterWordList.txt": "very\t1\nextremely\t2\nsome\t-1\nso\t0\n",
    "NegatingWordList.txt": "not\ndon't\n",
    "QuestionWords.txt": "what\nwhy\n",
    "EmoticonLookupTable.txt": ":)\t1\n:(\t-1\nXD\t1\nXP\t1\nxp\t-1\n%-(\t-1\n",
    "EmojiLookupTable.txt": "😍\t3\n🤦\t-1\n👍\t1\n",
    "IdiomLookupTable.txt": "whats up\t2\nyou rock\t4\nfed up\t-3\nfed up here\t-5\ngood bye\t1\n",
    "SlangLookupTable.txt": "luv\tlove\nu\tyou\nvry\tvery\nily\tI love you\nnvb\tnot very bad\n",
    "EnglishWordList.txt": "happy\nhello\nhoop\nhey\nlong\nskiing\nyou\nrock\n",
}


@pytest.fixture
def folder(tmp_path):
    """A small data folder, laid out as SentiStrength's first release has it."""
    (tmp_path / "lists").mkdir()
    for name, text in FILES.items():
        (tmp_path / "lists" / name).write_bytes(text.replace("\n", "\r\n").encode())
    return tmp_path / "lists"


@pytest.fixture
def paper(folder):
    """Makes a model of those lists and the paper's rules, with any changes."""
    lists = WordLists.read(folder, "utf-8")
    return lambda **changes: StrengthModel(lists, PRESETS["paper"].changed(changes))
