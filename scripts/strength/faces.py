"""Valences for emoticons and emoji: model-labelled, and for other emoji from their ranking."""

from itertools import product

from scripts.strength.evidence import Ratings, emoji_ranking

_MOUTHS = {")": 1.2, "]": 1.2, "}": 1, ">": 1, "D": 1.6, "d": 1, "P": 1, "p": 1, "3": 1, "*": 1.6}
_MOUTHS |= {"(": -1.6, "[": -1.4, "{": -1, "<": -1, "c": -1.2, "C": -1.4, "@": -2}
_MOUTHS |= {"/": -1, "\\": -1, "|": -0.6, "S": -1, "s": -1}
_EMOTICONS = {
    2: r"<3 \o/ *-* *_* >:D<",
    1.2: r"(: (-: (; (= [: xD XD xd x-D X-D xP XP x) 8-) 8-D B-) ^^ ^_^ ^-^ ^.^ ^o^ ^w^ :o) ;o) "
    r"O:) o:) 0:) O:-) \m/ :') :'D =^.^= (^_^) (^^)",
    -1: "): )-: )= ]: /: D: D= x( X( -_- -.- >.< >_< ._. =_= (-_-) (>_<)",
    -2: r":'( :'-( ='( )': </3 <\3 >:( >:-( >:[ T_T T.T T-T ;_; ;-; (T_T)",
}
_EMOJI = {
    3: "😍🥰🤩😻💖💞💘💝",
    2: "❤♥♡💕💗💓💙💚💛💜🧡🤍🤎🩷🩵❣😘😚😊☺😀😃😄😁😆😂🤣😹😸🥳🎉🎊🤗🙌🫶👏😇😋💯💟💌😽🫰💑💏🔥",
    1: "🙂😉😎😌😜😝😛🤪😙😗😺👍👌✌🤞🤝💪🙏✨🌟⭐🏆🥇🎂🎁🎈🌹🌸💐🌈☀🌞💋🥂🍾🍻🤭🥹🖤🫡🤙"
    "🐐👑🤟🤘🫂🤌🤤🤠🤑💃🕺🪩🚀📈💎🏅💫🌻🌷🌺🌼🍀🦋🧸🩶",
    0: "👀💀☠🤔🤷😳😮😯😲😶🙃😏🥺😴👉👈👇👆➡✅✔🔴▶♂♀©®™🔫💣🔪💦🥵😭😅🥲😱🤯🫠🫣🫢🫨🥶🥴🧐🗿🗣🚨",
    -1: "😕🙁😐😑😬😓😥😪🥱🤨😷🤒🤕🤧😵😖😣😟😦😧🫤❌🚫🥀🙅😩😤🫥🫩🤥🙍🙎🚩📉🗑🚮⛔💢🪫",
    -2: "☹😞😔😢😿😫😰😨👎🤢😾👿😒🙄🤦🤡💩",
    -3: "😠😡🤬💔🤮🖕",
}


def emoticons() -> Ratings:
    ratings = {
        eyes + nose + mouth: float(_MOUTHS[mouth])
        for eyes, nose, mouth in product(":;=", ("", "-"), _MOUTHS)
        if eyes == ":" or mouth in ")]DPp([" or eyes + mouth in ("=/", "=\\", "=|", "=S")
    }
    return ratings | {face: float(v) for v, faces in _EMOTICONS.items() for face in faces.split()}


def emoji() -> Ratings:
    """Tweets with any emoji lean positive, so the ranking counts only well above its mean."""
    from emoji import is_emoji

    ratings = {
        face: 1.0 if score > 0 else -1.0
        for face, score in emoji_ranking().items()
        if is_emoji(face) and not -0.1 < score < 0.55
    }
    ratings |= {face: float(valence) for valence, faces in _EMOJI.items() for face in faces}
    return {face: valence for face, valence in ratings.items() if valence}
