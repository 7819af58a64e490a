"""Everyday situations that are unwelcome or welcome, and ways to praise them. Model-labelled.

Praise of the first kind is sarcasm. The same words about the second kind are meant.
"""

import random


def _listed(text: str) -> list[str]:
    return [" ".join(item.split()) for item in text.split(",")]


BAD_DOINGS = _listed("""being ignored, being lied to, being stood up, being left out, being yelled
at, being put on hold, being broke, being sick, being late, being woken up, being overcharged,
being interrupted, being blamed for everything, being cancelled on, being locked out, being stuck
in traffic, being stuck at the airport, being stuck at work, being treated like dirt, being
forgotten, being left on read, being the third wheel, being wide awake at 3am, being ripped off,
being talked down to, getting soaked, getting a parking ticket, getting no sleep, getting dumped,
getting spam calls, getting sunburnt, getting cut off, getting called in on my day off, getting two
hours of sleep, getting charged twice, getting a cold, having a migraine, having no wifi, having no
hot water, having three exams in one day, having a toothache, having no money, having to redo
everything, having to work late, having food poisoning, having no signal, having homework all
weekend, waiting an hour for the bus, waiting in line forever, waiting all day for a delivery,
waking up at 5am, waking up to drilling, waking up with a sore throat, working a double shift,
working on my birthday, working for free, missing my train, missing my connection, missing the
deadline, losing my keys, losing all my work, losing my luggage, losing again, failing my test,
paying for nothing, paying extra fees, sitting in a waiting room for hours, sitting on the runway,
standing in the rain, scraping ice off my car, cleaning up after everyone, doing all the work
myself, dropping my phone, spilling coffee on my laptop, stepping in a puddle, running out of
petrol, throwing up, coughing all night, freezing at the bus stop, breaking down on the motorway,
burning my dinner, studying all night, filling in tax forms, listening to the neighbours fight,
walking home in a storm, repeating myself""")
GOOD_DOINGS = _listed("""being home, being with my family, being on holiday, being at the beach,
being surprised with flowers, being a mum, being part of this team, being outdoors, being around
you, being done early, being back with my friends, being appreciated, getting paid, getting a hug,
getting letters, getting a lie in, getting good news, getting upgraded, getting a day off, getting
presents, having friends over, having breakfast in bed, having a long weekend, having you here,
having a picnic, having time to read, waking up to sunshine, waking up next to you, waking up to
pancakes, working with these people, working in the garden, seeing you smile, seeing old friends,
seeing them live, watching the sunset, watching a film with my sister, walking the dog, walking by
the sea, sitting by the fire, sitting in the sun, listening to this album, playing guitar, playing
with the kids, baking cookies, dancing all night, singing in the car, winning the final, passing my
test, finding money in my coat, meeting new people, learning something new, sleeping in, cuddling
my cat, eating fresh bread, spending the day with you, coming home to dinner, swimming in the lake,
finishing early""")
BAD_THINGS = _listed("""delay, flat tyre, power cut, traffic jam, parking fine, bill, headache,
cancellation, price rise, sleepless night, pointless meeting, exam, essay, crash, outage, leak,
queue, strike, cold, injury, defeat, rejection, detour, fire alarm, error message, breakdown, late
shift, rainy day, tax hike, spam call, dead battery, cracked screen, blocked drain, missed bus,
toothache""")
GOOD_THINGS = _listed("""win, day off, sunny day, pay rise, present, goal, holiday, party, free
coffee, new album, bonus, long weekend, picnic, victory, hug, new puppy, upgrade, concert, trophy,
surprise visit, good night's sleep, beach day, birthday cake, promotion, five star review""")
BAD_DEEDS = _listed("""ignoring me, waking me up, losing my bag, ruining my day, wasting my time,
cancelling on me, not replying, leaving me behind, spoiling the ending, charging me twice, making
me late, breaking my phone, hanging up on me, forgetting my birthday, keeping me up all night,
deleting my files, blocking my driveway, standing me up, eating my lunch, not telling me,
nothing""")
GOOD_DEEDS = _listed("""helping me, waiting for me, finding my bag, making my day, having me,
coming over, replying so fast, picking me up, listening, the refund, fixing my phone, calling me
back, remembering my birthday, cheering me up, sharing, the follow, being there, lunch, telling
me""")
BAD_EVENTS = _listed("""my phone dies, the bus is late, people ignore me, the wifi goes down, my
train got cancelled, it rains on my day off, I can't sleep, my car won't start, people lie to me,
the printer jams, nobody replies, I lost my wallet, the boiler broke, plans get cancelled, I have
to work all weekend, my computer freezes, the shop is shut, I failed the exam, my rent went up, the
power goes out, I got a ticket, people cut in line, my parcel went missing, the alarm didn't go
off, I caught a cold, they lost my order, the app crashes, we lost again, I missed the bus, my
battery is dead""")
GOOD_EVENTS = _listed("""you call me, the bus is early, people are kind, the snow falls, my friends
visit, the sky is blue, I get to sleep in, my cat purrs, people smile at me, a plan works out, you
came, I found my wallet, the heating is fixed, we all get together, I have the weekend off, my song
comes on, the shop is open late, I passed the exam, my rent went down, the flowers bloom, I got the
job, the kids laugh, my parcel arrived, you're home safe, I feel better, they found my order, the
team wins, we won again, I got a seat, the baby is here, it's finally summer, you say that, I
finished my degree, we're engaged, the trip is booked""")

_OF_DOINGS = _listed("""love {}, I love {}, I just love {}, absolutely love {}, gotta love {}, I
really enjoy {}, nothing better than {}, nothing beats {}, nothing like {}, {} is my favourite
thing, {} is so much fun, {} is just great, {} is the best, yay for {}, so excited about {}, can't
get enough of {}, what a joy {}, really looking forward to {}, always a pleasure {}, best feeling
ever: {}""")
_OF_THINGS = (
    "{1}, another {0}",
    "oh {1}, another {0}",
    "another {0}. {1}",
    "a {0}, just what I needed",
)
_OF_DEEDS = _listed("thanks for {}, thanks a lot for {}, thank you so much for {}, cheers for {}")
CHEERS = _listed(
    "great, wonderful, brilliant, lovely, fantastic, perfect, awesome, yay, joy, nice, marvellous"
)


def praised(welcome: bool, rng: random.Random) -> str:
    frames, subjects = rng.choices(
        [
            (_OF_DOINGS, GOOD_DOINGS if welcome else BAD_DOINGS),
            (_OF_THINGS, GOOD_THINGS if welcome else BAD_THINGS),
            (_OF_DEEDS, GOOD_DEEDS if welcome else BAD_DEEDS),
        ],
        (4, 1, 1),
    )[0]
    text = rng.choice(frames).format(rng.choice(subjects), rng.choice(CHEERS))
    text += rng.choice(("", "", "", ".", "!", " today", " again", " tonight"))
    return text[0].upper() + text[1:] if rng.random() < 0.6 else text
