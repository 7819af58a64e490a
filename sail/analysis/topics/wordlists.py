"""Model-written lists of the words that say nothing about a topic, and of everyday synonyms.

Each word stands for all of its inflections.
"""

# These take no part in any term.
_FUNCTION_WORDS = """
a an the this that these those i me my mine you your yours u ur he him his she her it its we us our
they them their who whom whose what which when where why how and or but if so as than then because
of in on at to for from by with without about into over under up down out off via per vs not no nor
be am is are was were been do does did have has had will would can could shall should may might must
im ive dont cant wont didnt doesnt isnt thats there here all any some each every both either such
other another else own same many much more most few less least several enough very too also just
only even still again ever never always already yet now soon ago away one two three four five six
seven eight nine ten hundred thousand million billion half dozen couple third 1st 2nd
3rd 4th last next previous something anything nothing everything someone anyone everyone somebody
anybody nobody everybody none etc inc ltd instead however nevertheless anyway though although maybe
perhaps almost rather quite together once twice often sometimes anymore well far
"""
_CHAT = """
thanks thank thx thanx ty please pls plz sorry hi hello hey dear bye yes yeah yep nope ok okay oh
wow ugh lol lmao haha omg wtf smh tbh btw fyi imo rt dm amp cc ps kudos congrats shoutout cheers
guy dude bro folk sir mr mrs ms dr sen prof y'all shit fuck damn hell crap ass bitch bs tweet
retweet iirc imho afaik idk lmfao
"""
# Corpora that were tokenised for the Penn Treebank write "ca n't" and "-LRB-".
_TREEBANK = "ca wo lrb rrb lsb rsb"
_LIGHT_VERBS = """
get go come make take give put let keep say tell ask see look know think want need try use find
seem feel mean become happen like gonna wanna gotta hope wish guess believe expect start begin
bring send hear appreciate recommend
"""
_VERDICTS = """
good better best bad worse worst great nice fine awesome amazing excellent fantastic wonderful
brilliant perfect superb outstanding incredible lovely beautiful cool terrible horrible awful poor
dreadful pathetic ridiculous unacceptable useless lousy crappy shitty stupid decent mediocre
delicious tasty favorite favourite love hate enjoy suck disappoint disappointing disappointment
frustrate frustrating frustration annoy annoying impress impressive glad joke nightmare disaster
mess shame fun fail
"""
_EMPTY_WORDS = """
thing stuff lot bit kind sort type way ton bunch fact reason idea matter sense chance luck
whole entire actual real sure able certain various different usual little huge total
today tonight tomorrow yesterday tmrw monday tuesday wednesday thursday friday saturday sunday
mon tue wed thu fri sat january february march april june july august september october november
december jan feb aug sep sept oct nov dec minute min mins sec secs hr hrs pm
"""
_LISTS = [_FUNCTION_WORDS, _CHAT, _TREEBANK, _LIGHT_VERBS, _VERDICTS, _EMPTY_WORDS]
STOP_WORDS = " ".join(_LISTS).split()

# These are no topic alone, but may be part of a compound: "battery life", "happy hour".
VAGUE_NOUNS = """
time hour day week month year morning afternoon evening night weekend moment while life world
people person man woman girl boy friend wife husband customer user member company team
product item place spot area side part piece end top back front point level number amount rest
problem issue trouble question answer reply help experience situation case result option choice info
information detail status work name word change first second big new old
""".split()

# Word vectors cannot supply these: they put "screen" nearer to "camera" than to "display". A
# file's nouns are merged only if it uses each of them unusually often, which rules out most of
# their other senses.
SYNONYMS = [
    group.split()
    for group in """
ad advert advertisement, app application, bag baggage luggage suitcase, bathroom restroom toilet
washroom, bike bicycle, bill invoice, bug glitch, cab taxi, car vehicle, child kid, cinema theater
theatre, clothes clothing, color colour, coupon voucher, course class, delivery shipping shipment,
covid covid-19 covid19 coronavirus, government govt, vaccine vax jab,
doctor physician, drink beverage, earbud earphone headphone, elevator lift, email mail, employee
staff worker, fee surcharge, film movie, flat apartment, flavor flavour, fridge refrigerator, fuel
petrol gasoline, garbage rubbish trash, holiday vacation, lawyer
attorney, medicine medication, outage blackout, parcel package, pay salary wage, phone cellphone
smartphone, photo photograph pic picture, plane aircraft airplane, plot storyline, police cop, price
pricing cost, professor lecturer, program programme, rep representative, refund reimbursement,
screen display, script screenplay, shop store, site website, sofa couch, song tune, sound audio,
atmosphere ambience ambiance vibe, tv television, update patch, video vid, waiter waitress
""".split(",")
]
