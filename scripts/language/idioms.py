"""Idioms whose feeling their words do not give. The valences, -4 to 4, are model-labelled."""

from sail.strength.model import StrengthModel

_WRITTEN = {
    3: """over the moon, on cloud nine, on top of the world, out of this world, second to none,
    walking on air, in seventh heaven, tickled pink, thrilled to bits, chuffed to bits, top notch,
    the bee's knees, the cat's pajamas, head over heels, to die for, a dream come true, da bomb,
    made my day, makes my day, made my night, made my week, blew me away, blown away, blew my mind,
    out of the park, killed it, nailed it, smashed it, crushed it, killing it, chef's kiss,
    worth every penny, a cut above, best of the best, time of my life, whale of a time, had a blast,
    having a blast, with flying colours, with flying colors, stole the show, steals the show,
    brought the house down, heart of gold, breath of fresh air, music to my ears, ten out of ten,
    five stars, above and beyond, works like a charm, worked like a charm, like a dream""",
    2: """piece of cake, hit the spot, hits the spot, spot on, on point, a must see, a must read,
    two thumbs up, hats off, way to go, good to go, right up my alley, up my street, the extra mile,
    saved the day, life saver, game changer, bang for the buck, bang for your buck, smooth sailing,
    plain sailing, without a hitch, in good hands, right as rain, on a roll, full of beans,
    all smiles, ear to ear, a weight off, light at the end of the tunnel, icing on the cake,
    cherry on top, silver lining, the real deal, does the trick, did the trick, fits like a glove,
    good as new, over the worst, back on my feet, can't complain, cannot complain, can't go wrong,
    can't beat, not too shabby, not half bad, so far so good, in stitches, cracked me up,
    cracks me up, kicks ass, kick ass, pat on the back, a sight for sore eyes, lives up to,
    lived up to, did not disappoint, didn't disappoint, never disappoints, nothing wrong""",
    -2: """under the weather, down in the dumps, down the drain, down the tubes, down the toilet,
    gone downhill, going downhill, went downhill, went south, gone to the dogs, pear shaped,
    out of order, on the blink, on the fritz, a far cry, fell flat, falls flat, fell short,
    falls short, missed the mark, dropped the ball, drops the ball, a let down, let me down,
    let us down, an arm and a leg, through the nose, daylight robbery, highway robbery, rip off,
    ripped off, wild goose chase, the runaround, the cold shoulder, in hot water, up the creek,
    thrown under the bus, a bitter pill, bad taste, watching paint dry, like pulling teeth,
    not my cup of tea, nothing to write home about, leaves a lot to be desired, below par,
    not up to scratch, not up to par, seen better days, on its last legs, bit the dust, hot air,
    give me a break, get a grip, get your act together, enough is enough, had enough, had it with,
    on my nerves, on my last nerve, under my skin, up the wall, round the bend, out of line,
    burnt out, burned out, worn out, feeling blue, out of sorts, back to square one, steer clear,
    thumbs down, a joke, you must be joking, so over it, so done, sucks to be,
    thanks for nothing""",
    -3: """fed up, sick and tired, sick to death, sick to my stomach, the last straw,
    the final straw, pain in the neck, pain in the ass, pain in the butt, end of my rope,
    end of my tether, at my wits end, my blood boil, drives me nuts, driving me nuts,
    drives me crazy, driving me mad, driving me crazy, slap in the face, kick in the teeth,
    insult to injury, salt in the wound, train wreck, dumpster fire, hot mess, rock bottom,
    beyond the pale, piece of junk, load of bull, tearing my hair out, pulling my hair out,
    bored to tears, bored to death, never again, can't stand, cannot stand, makes my skin crawl,
    stabbed in the back, from hell, the pits""",
}


def idioms() -> dict[str, float]:
    """These, and the idioms of SentiStrength's lists that have a clear valence."""
    listed = {i: v for i, v in StrengthModel.bundled().lists.idioms.items() if abs(v) >= 1}
    return listed | {
        " ".join(idiom.split()): float(valence)
        for valence, written in _WRITTEN.items()
        for idiom in written.split(",")
    }
